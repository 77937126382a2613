// Programs of a chosen shape and size, which no real one has.

import { writeFileSync } from 'node:fs';
import { Random } from '../src/support/random';
import { generatedProgram, type Program } from '../tools/conformance/corpus';
import { hashOf } from '../tools/conformance/shell';

type Piece = (n: number) => string;

const branchesAndExit: Piece = (n) =>
  `t = a * ${n + 2} + p[${n % 64}]; if (b & ${1 << (n % 31)}) { q[${n % 32}] = t; b = step(b); } else if (b == ${n}) return a + t; a ^= b;`;
const diamond: Piece = (n) =>
  `t = a * ${n + 2}; if (b & ${1 << (n % 31)}) q[${n % 32}] = step(t); else q[${n % 32}] = other(b, a); b += p[${n % 64}];`;
const loop: Piece = (n) =>
  `for (t = b; t; t = step(t)) { a += p[t] * ${n + 2}; if (a == ${n}) b = other(a, b); }`;
const arithmetic: Piece = (n) =>
  `a = a * ${n + 2} + p[${n % 64}]; q[${n % 32}] = a ^ b; b += a >> ${1 + (n % 7)};`;
const switchCase: Piece = (n) =>
  `case ${n}: q[${n % 32}] = other(a * ${n + 2}, b); a += p[${n % 64}]; break;`;

const repeat = (count: number, piece: Piece) => Array.from({ length: count }, (_, n) => piece(n)).join('\n');

function define(name: string, body: string): string {
  return `int ${name}(int a, int b, int *p, int *q) {\nint t;\n${body}\nreturn a + b;\n}\n`;
}

function program(name: string, functions: string): Program {
  const text = `int step(int), other(int, int);\n${functions}`;
  return generatedProgram(name, `${name}-${hashOf(text)}`, async (output) => writeFileSync(output, text));
}

/** Each grows in one way, by the given number of statements. */
const SHAPES = {
  exits: (size) => define('huge', repeat(size, branchesAndExit)),
  diamonds: (size) => define('huge', repeat(size, diamond)),
  loops: (size) => define('huge', repeat(size, loop)),
  cases: (size) => define('huge', `while ((t = step(b))) switch (t) {\n${repeat(size, switchCase)}\n}`),
  'one-block': (size) => define('huge', repeat(size, arithmetic)),
  functions: (size) => repeat(size, (n) => define(`f${n}`, branchesAndExit(n))),
} satisfies Record<string, (size: number) => string>;

export type Shape = keyof typeof SHAPES;
export const SHAPE_NAMES = Object.keys(SHAPES) as Shape[];

export function shapedProgram(shape: Shape, size: number): Program {
  return program(`${shape}-${size}`, SHAPES[shape](size));
}

/** Two short functions, about 15 kB of MIR. No two seeds give the same. */
export function tinyProgram(seed: number): Program {
  const random = new Random(seed);
  const statement = () => random.pick([branchesAndExit, diamond, loop, arithmetic])(random.below(10_000));
  const functions = repeat(2, (n) => define(`f${seed}_${n}`, statement()));
  return program(`tiny-${seed}`, functions);
}
