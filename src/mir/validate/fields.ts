// The header of a machine function, as LLVM 22 defines it.

import { isRecord } from '../header';
import { Vocabulary } from '../read/vocabulary';
import {
  each,
  type FieldWalk,
  list,
  matching,
  oneOf,
  optional,
  type Rule,
  record,
  type Shape,
  scalar,
  table,
} from './field-rules';

const flag = matching(/^(true|false|y|n|yes|no|on|off)$/i, 'true or false');
const integer = matching(/^-?(\d+|0x[\da-f]+|0b[01]+|0o[0-7]+)$/i, 'a number');
const text = scalar(() => undefined);
const alignment = scalar(
  (value) =>
    !(value === '0' || Number.isInteger(Math.log2(Number(value)))) && 'an alignment must be a power of 2',
);

function explainRegister(value: string, { fn }: FieldWalk): string | undefined {
  if (!/^\s*\$[\w$-]+\s*$/.test(value)) return "expected a physical register, as in '$name'";
  return fn.target.tables.findRegister(value.trim().slice(1)) ? undefined : `unknown register '${value}'`;
}

const physicalRegister = scalar(explainRegister);
const virtualRegister = matching(/^%\d+$/, "a virtual register, as in '%0'");
const anyRegister = scalar((value, walk) => !/^(%[\w$-]+|_)$/.test(value) && explainRegister(value, walk));

function reference(pattern: RegExp, expected: string): Rule {
  return scalar((value, { references }) =>
    pattern.test(value) ? references.findFault(value)?.message : `expected ${expected}`,
  );
}

const anyReferences = scalar((value, { references }) => references.findFault(value)?.message);
const block = reference(/^%bb\.\d+/, "a block, as in '%bb.1'");
const stackObject = reference(/^%stack\.\d+/, "a stack object, as in '%stack.0'");
// llc runs together the variables that share a stack slot, as in `!1!2`. `run` warns of that.
const frameIndex = reference(/^%(fixed-)?stack\.\d+/, "a stack object, as in '%stack.0'");
const metadata = optional(reference(/^!(\d+($|!)|DIExpression|DILocation)/, "metadata, as in '!1'"));

/** If the IR defines the node, it must be of this kind. */
function debugNode(kind: string): Rule {
  return (value, walk) => {
    metadata(value, walk);
    const text = String(value ?? '');
    const node = /^!\d/.test(text) ? walk.fn.ir?.module.metadata(text.slice(1)) : text;
    if (node && !node.includes(`!${kind}`)) walk.fail(`'${text}' is not a ${kind}`);
  };
}

const debugInfo: Shape = {
  'debug-info-variable': debugNode('DILocalVariable'),
  'debug-info-expression': debugNode('DIExpression'),
  'debug-info-location': debugNode('DILocation'),
};

const registerClass = scalar(
  (name, { fn }) =>
    !Vocabulary.of(fn.target.tables).findClassOrBank(name) && `unknown register class '${name}'`,
);

const frameObject: Shape = {
  ...each('offset size', integer),
  alignment,
  'stack-id': text,
  'callee-saved-register': optional(physicalRegister),
  'callee-saved-restored': flag,
  ...debugInfo,
};

const alloca = scalar(
  (name, { references }) =>
    name !== '' &&
    !references.hasLocal(`"${name.replaceAll('\\', '\\\\')}"`) &&
    `the IR function has no alloca named '${name}'`,
);

/** LLVM 22 lists them; earlier versions name one block. */
const savePoints: Rule = (value, walk) =>
  typeof value === 'string'
    ? optional(block)(value, walk)
    : list(record({ point: block, registers: list(physicalRegister) }, ['point']))(value, walk);

const NODE = /^!(\d+)\s*=\s*(?:distinct\s*)?!\{\s*(?:(?:!\d+|!"[^"]*")\s*(?:,\s*(?!\})|(?=\})))*\}\s*$/;

const metadataNodes: Rule = (value, walk) => {
  const seen = new Set<string>();
  const node = scalar((definition) => {
    const number = NODE.exec(definition)?.[1];
    if (number === undefined) return `expected a node such as '!1 = !{!2, !"name"}'`;
    if (seen.size === seen.add(number).size) return `'!${number}' is defined twice`;
    return walk.references.findFault(definition)?.message;
  });
  list(node)(value, walk);
};

/** Each target has its own keys, so only the registers and stack objects among the values are checked. */
function targetInfo(key: string): Rule {
  return (value, walk) => {
    if (Array.isArray(value)) return list(targetInfo(key))(value, walk);
    if (isRecord(value)) {
      for (const [inner, item] of Object.entries(value)) {
        walk.pass(inner);
        targetInfo(inner)(item ?? undefined, walk);
      }
      return;
    }
    const isRegister = value
      ? /^reg$|[a-z](Regs?|PhysVGPRs)$/.test(key) || value.startsWith('$')
      : /(Offset|RSrc)Reg$/.test(key);
    if (key === 'scavengeFI') return frameIndex(value, walk);
    const rule = isRegister ? physicalRegister : /Align$/.test(key) ? alignment : anyReferences;
    rule(value, walk);
  };
}

const callPosition = each('bb offset', integer);
const SUBSTITUTION = 'srcinst srcop dstinst dstop subreg';

export const FIELDS: Shape = {
  name: text,
  alignment,
  ...each(
    `exposesReturnsTwice legalized regBankSelected selected failedISel tracksRegLiveness hasWinCFI noPhis isSSA
     noVRegs hasFakeUses callsEHReturn callsUnwindInit hasEHContTarget hasEHScopes hasEHFunclets isOutlined
     debugInstrRef failsVerification tracksDebugUserValues`,
    flag,
  ),
  registers: table(
    '%',
    { class: registerClass, 'preferred-register': optional(anyRegister), flags: list(text) },
    ['class'],
  ),
  liveins: list(record({ reg: physicalRegister, 'virtual-reg': optional(virtualRegister) }, ['reg'])),
  calleeSavedRegisters: (value, walk) => value === '<none>' || list(physicalRegister)(value, walk),
  frameInfo: record({
    ...each(
      `isFrameAddressTaken isReturnAddressTaken hasStackMap hasPatchPoint adjustsStack hasCalls
       hasOpaqueSPAdjustment hasVAStart hasMustTailInVarArgFunc hasTailCall isCalleeSavedInfoValid`,
      flag,
    ),
    ...each(
      'stackSize offsetAdjustment maxAlignment maxCallFrameSize cvBytesOfCalleeSavedRegisters localFrameSize',
      integer,
    ),
    ...each('stackProtector functionContext', optional(stackObject)),
    ...each('savePoint restorePoint', savePoints),
  }),
  fixedStack: table(
    '%fixed-stack.',
    { ...frameObject, type: oneOf('default', 'spill-slot'), ...each('isImmutable isAliased', flag) },
    [],
    ({ type }) => (type === 'spill-slot' ? ['isImmutable', 'isAliased'] : []),
  ),
  stack: table(
    '%stack.',
    {
      ...frameObject,
      name: alloca,
      type: oneOf('default', 'spill-slot', 'variable-sized'),
      'local-offset': integer,
    },
    ['size'],
    ({ type }) => (type === 'variable-sized' ? ['size'] : []),
  ),
  entry_values: list(
    record({ 'entry-value-register': physicalRegister, ...debugInfo }, ['entry-value-register']),
  ),
  callSites: list(
    record(
      {
        ...callPosition,
        fwdArgRegs: list(record({ arg: integer, reg: physicalRegister }, ['arg', 'reg'])),
        calleeTypeIds: list(integer),
      },
      ['bb', 'offset'],
    ),
  ),
  debugValueSubstitutions: list(record(each(SUBSTITUTION, integer), SUBSTITUTION.split(' '))),
  constants: table('%const.', {
    value: anyReferences,
    alignment,
    isTargetSpecific: flag,
  }),
  machineFunctionInfo: targetInfo(''),
  jumpTable: record(
    {
      kind: oneOf(
        'block-address',
        'gp-rel64-block-address',
        'gp-rel32-block-address',
        'label-difference32',
        'label-difference64',
        'inline',
        'custom32',
      ),
      entries: table('%jump-table.', { blocks: list(block) }),
    },
    ['kind'],
  ),
  machineMetadataNodes: metadataNodes,
  calledGlobals: list(
    record(
      {
        ...callPosition,
        callee: scalar(
          (name, { references }) => !references.hasGlobal(name) && `use of undefined global '${name}'`,
        ),
        flags: integer,
      },
      ['bb', 'offset', 'callee', 'flags'],
    ),
  ),
};
