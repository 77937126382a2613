// Asks Z3 for values that make a condition true. Checks are synchronous and Z3 does not start so, hence the thread.

import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { getOrCreate } from '../../support/collections';
import { packagePath } from '../../support/package-root';
import type { Expression } from './expression';

export type Answer = ReadonlyMap<Expression, bigint> | 'impossible' | 'too hard' | 'no solver';

export interface SolverSetup {
  readonly port: MessagePort;
  /** Its one element becomes 1 when the port has a reply. */
  readonly signal: Int32Array;
  readonly library: string;
}

/** In Z3's own steps, so that the answer does not depend on the clock. It is about a second's work. */
const RESOURCE_LIMIT = 2_000_000;
/** Only a thread that has died takes this long. */
const PATIENCE_MS = 120_000;

/** Most peepholes ask the same few questions. */
const replies = new Map<string, string>();
let connection: SolverSetup | 'no solver' | undefined;

export function solve(condition: Expression): Answer {
  connection ??= connect();
  if (connection === 'no solver') return connection;
  const solver = connection;
  if (replies.size > 10_000) replies.clear();
  const reply = getOrCreate(replies, scriptOf(condition), (script) => ask(solver, script));
  if (reply.startsWith('unsat')) return 'impossible';
  if (reply.startsWith('unknown')) return 'too hard';
  if (!reply.startsWith('sat')) throw new Error(`z3-solver failed: ${reply}`);
  const values = reply.matchAll(/\(e(\d+) #([xb][\da-f]+)\)/g);
  return new Map(Array.from(values, ([, at, digits]) => [condition.nodes[Number(at)], BigInt(`0${digits}`)]));
}

function connect(): SolverSetup | 'no solver' {
  let library: string;
  try {
    library = require.resolve('z3-solver');
  } catch {
    return 'no solver';
  }
  const { port1, port2 } = new MessageChannel();
  const signal = new Int32Array(new SharedArrayBuffer(4));
  const workerData: SolverSetup = { port: port2, signal, library };
  new Worker(packagePath('dist/solver.js'), { workerData, transferList: [port2] }).unref();
  return { port: port1, signal, library };
}

function ask({ port, signal }: SolverSetup, script: string): string {
  Atomics.store(signal, 0, 0);
  port.postMessage(script);
  Atomics.wait(signal, 0, 0, PATIENCE_MS);
  return receiveMessageOnPort(port)?.message ?? 'it does not answer';
}

function scriptOf(condition: Expression): string {
  const { nodes } = condition;
  const names = new Map(nodes.map((node, at) => [node, `e${at}`]));
  const nameOf = (node: Expression) => names.get(node) as string;
  const isLeaf = ({ args, operator }: Expression) => args.length === 0 && operator !== 'constant';
  const leaves = nodes.filter(isLeaf);
  // With `let`, Z3 reads shared terms in linear time.
  const bindings = nodes.flatMap((node) =>
    isLeaf(node) ? [] : `(let ((${nameOf(node)} ${spell(node, node.args.map(nameOf))}))`,
  );
  return [
    `(set-option :rlimit ${RESOURCE_LIMIT}) (set-logic QF_BV)`,
    ...leaves.map((leaf) => `(declare-const ${nameOf(leaf)} (_ BitVec ${leaf.width}))`),
    `(assert ${bindings.join('\n')} (= ${nameOf(condition)} #b1)${')'.repeat(bindings.length)})`,
    `(check-sat) (get-value (${leaves.map(nameOf).join(' ')}))`,
  ].join('\n');
}

function spell({ operator, width, args, numbers }: Expression, names: readonly string[]): string {
  const literal = (value: bigint, bits = width) => `(_ bv${value} ${bits})`;
  const truth = (test: string) => `(ite ${test} #b1 #b0)`;
  const operands = names.join(' ');
  switch (operator) {
    case 'constant':
      return literal(numbers[0]);
    case 'sum': {
      // A product with a small negative factor is far cheaper as the negation of one with a positive factor.
      const products = names.map((name, at) => {
        const factor = BigInt.asIntN(width, numbers[at]);
        return factor < 0n && width > 1
          ? `(bvneg (bvmul ${literal(-factor)} ${name}))`
          : `(bvmul ${literal(numbers[at])} ${name})`;
      });
      return `(bvadd ${products.join(' ')} ${literal(numbers[args.length])})`;
    }
    case 'bvult':
    case 'bvslt':
      return truth(`(${operator} ${operands})`);
    case 'is zero':
      return truth(`(= ${operands} ${literal(0n, args[0].width)})`);
    case 'select':
      return `(ite (= ${names[0]} #b1) ${names[1]} ${names[2]})`;
    case 'slice':
      return `((_ extract ${Number(numbers[0]) + width - 1} ${numbers[0]}) ${operands})`;
    case 'sign extend':
      return `((_ sign_extend ${width - args[0].width}) ${operands})`;
    default:
      return `(${operator} ${operands})`;
  }
}
