// A function's header, as the model's types. Several parts are asked of every function and are mostly
// empty, so a search rules those out before any YAML is read.

import type { FrameObject } from '../../machine/frame';
import type { Parts } from '../../machine/origin';
import type { Tables } from '../../machine/target/tables';
import { asFlag, type Header, isRecord, type YamlRecord } from '../header';

const NOT_COMPUTED = 2 ** 32 - 1;
const FRAME_FACT = /#.*|([\w-]+):[ \t]*['"]?([\w%-]+)/g;

export const PART_READERS: { [Name in keyof Parts]: (header: Header, tables: Tables) => Parts[Name] } = {
  properties: (header) => ({
    isSsa: header.flag('isSSA'),
    hasNoPhis: header.flag('noPhis'),
    hasNoVirtualRegisters: header.flag('noVRegs'),
    tracksLiveness: header.flag('tracksRegLiveness') === true,
    failsVerification: header.flag('failsVerification') === true,
    exposesReturnsTwice: header.flag('exposesReturnsTwice') === true,
    callsEhReturn: header.flag('callsEHReturn') === true,
    callsUnwindInit: header.flag('callsUnwindInit') === true,
    hasFunclets: header.flag('hasEHFunclets') === true,
    hasOwnCalleeSaved: header.has('calleeSavedRegisters'),
  }),
  frame(header) {
    const facts = new Map<string, string>();
    const text = header.text('frameInfo');
    for (let match = FRAME_FACT.exec(text); match; match = FRAME_FACT.exec(text))
      facts.set(match[1], match[2]);
    const holds = (key: string) => asFlag(facts.get(key)) === true;
    const callFrameSize = Number(facts.get('maxCallFrameSize') ?? NOT_COMPUTED);
    return {
      isLaidOut: asFlag(facts.get('isCalleeSavedInfoValid')),
      hasCalls: holds('hasCalls'),
      hasTailCall: holds('hasTailCall'),
      adjustsStack: holds('adjustsStack'),
      hasOpaqueStackAdjustment: holds('hasOpaqueSPAdjustment'),
      hasStackMap: holds('hasStackMap'),
      hasPatchPoint: holds('hasPatchPoint'),
      hasStackProtector: facts.has('stackProtector'),
      hasVariableSizedObjects: /\btype:\s*['"]?variable-sized/.test(header.text('stack')),
      isFrameAddressTaken: holds('isFrameAddressTaken'),
      stackSize: Number(facts.get('stackSize') ?? 0),
      maxAlignment: Number(facts.get('maxAlignment') ?? 0),
      maxCallFrameSize: callFrameSize === NOT_COMPUTED ? undefined : callFrameSize,
      localFrameSize: Number(facts.get('localFrameSize') ?? 0),
    };
  },
  objects: (header, tables) =>
    ['fixedStack', 'stack'].flatMap((key) =>
      header.records(key).map((record) => readObject(header, tables, key, record)),
    ),
  savePoints: (header) => readPoints(header, 'savePoint'),
  restorePoints: (header) => readPoints(header, 'restorePoint'),
  constants: (header) =>
    header.records('constants').map(({ id, value = '', alignment = 0, isTargetSpecific }) => ({
      id: Number(id),
      value: String(value),
      alignment: Number(alignment),
      isTargetSpecific: asFlag(isTargetSpecific as string | undefined) === true,
    })),
  jumpTables(header) {
    const { entries } = header.record('jumpTable');
    const tables = Array.isArray(entries) ? entries.filter(isRecord) : [];
    return new Map(
      tables.map(({ id, blocks }) => [Number(id), Array.isArray(blocks) ? blocks.map(blockNumberOf) : []]),
    );
  },
  calleeSaved(header, tables) {
    const key = 'calleeSavedRegisters';
    if (!header.has(key)) return undefined;
    return (header.text(key).match(/\$\w+/g) ?? []).map((name) => readRegister(header, tables, key, name));
  },
  reserved: () => undefined,
  targetInfo: (header) => header.record('machineFunctionInfo'),
  registerFlags(header) {
    const records = /\bflags:[\s[-]*[A-Z]/.test(header.text('registers')) ? header.records('registers') : [];
    return new Map(
      records.map(({ id, flags }) => [Number(id), Array.isArray(flags) ? flags.map(String) : []]),
    );
  },
  registerBound: (header) => header.ids('registers').reduce((next, id) => Math.max(next, id + 1), 0),
};

function readObject(header: Header, tables: Tables, key: string, record: YamlRecord): FrameObject {
  const saved = record['callee-saved-register'];
  const localOffset = record['local-offset'];
  return {
    id: Number(record.id),
    isFixed: key === 'fixedStack',
    type: (record.type ?? 'default') as FrameObject['type'],
    offset: Number(record.offset ?? 0),
    size: Number(record.size ?? 0),
    alignment: Number(record.alignment) || 1,
    isOnMainStack: (record['stack-id'] ?? 'default') === 'default',
    isImmutable: asFlag(record.isImmutable) === true,
    localOffset: localOffset === undefined ? undefined : Number(localOffset),
    savedRegister: saved ? readRegister(header, tables, key, String(saved)) : undefined,
    isRestored: asFlag(record['callee-saved-restored']) !== false,
    debugExpression: String(record['debug-info-expression'] ?? '') || undefined,
  };
}

function readRegister(header: Header, tables: Tables, key: string, name: string) {
  return tables.findRegister(name.slice(1)) ?? header.fail(key, `unknown register name '${name.slice(1)}'`);
}

/** LLVM 22 writes a list of `point` entries, and older versions one name. */
function readPoints(header: Header, key: string): number[] {
  if (!header.text('frameInfo').includes('%bb.')) return [];
  const value = header.record('frameInfo')[key] ?? '';
  const entries = Array.isArray(value) ? value : [value].filter((name) => name !== '');
  return entries.map((entry) => blockNumberOf(isRecord(entry) ? entry.point : entry));
}

function blockNumberOf(name: unknown): number {
  return Number(/^%bb\.(\d+)/.exec(String(name))?.[1]);
}
