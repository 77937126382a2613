import { closingBracket } from '../../ir/syntax';
import { immediate, valueOperand } from '../../machine/operand';
import type { YamlRecord } from '../../mir/header';
import type { TextFunction } from '../../mir/origin';

const FIELDS = ['debug-info-variable', 'debug-info-expression', 'debug-info-location'] as const;

type Variable = Record<(typeof FIELDS)[number], string>;

/**
 * When several variables share a stack slot, llc prints `!23!29` where it can read only one. The
 * others are taken out, carried past each leg, and given back before the last.
 */
export class SharedSlots {
  /** By function, then by the name of the slot's alloca. */
  private readonly carried = new Map<string, Map<string, Variable[]>>();

  takeOut({ name, origin: { header } }: TextFunction): void {
    if (!/debug-info-variable: '!\d+!/.test(header.text('stack'))) return;
    const slots = new Map<string, Variable[]>();
    const objects = header.records('stack').map((object) => {
      const [first, ...others] = variablesOf(object);
      if (others.length > 0) slots.set(String(object.name), others);
      return { ...object, ...first };
    });
    header.setRecords('stack', objects);
    this.carried.set(name, slots);
  }

  giveBack(fn: TextFunction): void {
    const slots = this.carried.get(fn.name);
    if (!slots) return;
    const objects = fn.origin.header.records('stack');
    const variables = objects.flatMap((object) =>
      (slots.get(String(object.name)) ?? []).map((variable) => ({ object, variable })),
    );
    if (!fn.frame.isLaidOut) {
      for (const { object, variable } of variables) describeInEveryBlock(fn, object, variable);
      return;
    }
    // Once offsets are fixed, a second object at the same offset takes no room.
    const firstId = objects.reduce((last, object) => Math.max(last, Number(object.id)), 0) + 1;
    const twins = variables.map(({ object, variable }, index) => ({
      ...object,
      ...variable,
      id: String(firstId + index),
    }));
    fn.origin.header.setRecords('stack', [...objects, ...twins]);
  }
}

function variablesOf(object: YamlRecord): Variable[] {
  const [variables, expressions, locations] = FIELDS.map((field) =>
    splitMetadata(String(object[field] ?? '')),
  );
  return variables.map((variable, index) => ({
    'debug-info-variable': variable,
    'debug-info-expression': expressions[index],
    'debug-info-location': locations[index],
  }));
}

/** `!1!DIExpression()` is `!1` and `!DIExpression()`. */
function splitMetadata(text: string): string[] {
  const nodes = [];
  const node = /!\w+/y;
  for (let start = 0; node.test(text); start = node.lastIndex) {
    if (text[node.lastIndex] === '(') node.lastIndex = closingBracket(text, node.lastIndex) + 1;
    nodes.push(text.slice(start, node.lastIndex));
  }
  return nodes;
}

/** llc carries a location from block to block only within the variable's scope. */
function describeInEveryBlock(fn: TextFunction, object: YamlRecord, variable: Variable): void {
  for (const block of fn.blocks) {
    const value = fn.createInstr('DBG_VALUE', [
      valueOperand('stack-object', Number(object.id)),
      immediate(0),
      valueOperand('metadata', variable['debug-info-variable']),
      valueOperand('metadata', variable['debug-info-expression']),
    ]);
    value.update({ debugLocation: variable['debug-info-location'] });
    block.insert(value, block.insertionPoint);
  }
}
