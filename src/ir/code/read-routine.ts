import { SourceError } from '../../support/errors';
import { unquote } from '../syntax';
import type { TextModule } from '../text';
import type { BlockParser, IrBlock } from './block';
import type { IrInstr } from './instr';
import { readable } from './print';
import { InstrReader, OPCODES, TERMINATORS } from './read-instr';
import { IrRoutine } from './routine';
import { canonical, Tokens } from './tokens';
import { checkPhis, checkValues } from './validate';

const COMMENT = /(?:[ \t]*;[^\r\n]*)?/y;
const BODY_OPCODES = OPCODES.filter((opcode) => !TERMINATORS.has(opcode)).join('|');
const REST = '[^\\n]*\\n';
const RECORDS = `(?:    #dbg_${REST})*`;
const PLAIN = `  (?:%[-\\w$.]+ = (?:(?:tail |musttail |notail )?(?:${BODY_OPCODES})) |store |fence |(?:tail |musttail |notail )?call [\\w ]*void |        (?:cleanup|catch |filter ))${REST}`;
const BRANCH = 'br (?:i1 [^,\\n]*, label (%[-\\w$.]+), )?label (%[-\\w$.]+)[^\\r\\n;]*';
const EXIT = `(?:br|ret|unreachable|resume|indirectbr)\\b[^\\r\\n;]*|switch ${REST}(?:    ${REST})*  \\][^\\r\\n;]*|(?:%[-\\w$.]+ = invoke|invoke [\\w ]*void) ${REST} +to label [^\\r\\n;]*`;

/**
 * A whole block as LLVM prints it. The groups are its label's line, its name, the line above its
 * terminator, and then either a branch's one or two labels or any other terminator.
 */
const PRINTED_BLOCK = new RegExp(
  `(?:\\r?\\n)*?((?:([-\\w$.]+):[^\\r\\n]*)?)\\r?\\n(?:${RECORDS}(${PLAIN}))*${RECORDS}  (?:${BRANCH}|(${EXIT}))(?=\\r?\\n)`,
  'y',
);
const PHI_LINE = / {2}%\S+ = phi /y;
const CLOSING = /\r?\n\}/y;

interface Header {
  readonly name: string;
  readonly attributes: string;
  /** The type of each, by name. */
  readonly parameters: Map<string, string>;
  /** The number that the next unnamed value gets. */
  readonly nextNumber: number;
}

/**
 * Reads the function at `define`, and leaves the cursor after it. Unless `isThorough`, a function laid
 * out as LLVM prints it is only divided into blocks, which are parsed if a pass looks into them.
 */
export function readRoutine(module: TextModule, tokens: Tokens, isThorough: boolean): IrRoutine {
  const { start } = tokens;
  const header = readHeader(tokens);
  const create = () => new IrRoutine(module, header.name, start, header.attributes, skimmedBlocks);
  const skimmed = isThorough ? undefined : skim(create(), header, tokens.previousEnd);
  if (!skimmed) return parse(create(), header, tokens);
  tokens.seek(skimmed.end);
  return skimmed;
}

function readHeader(tokens: Tokens): Header {
  while (!tokens.token.startsWith('@')) {
    if (tokens.is('')) tokens.fail("a function's name");
    tokens.skip();
  }
  const name = unquote(readable(tokens.next().slice(1)));
  const parameters = new Map<string, string>();
  let nextNumber = 0;
  for (tokens.expect('('); !tokens.accept(')'); tokens.accept(',')) {
    if (tokens.accept('...')) continue;
    const type = tokens.type();
    let parameter = `%${nextNumber}`;
    for (; !tokens.is(',') && !tokens.is(')'); tokens.skip()) {
      if (tokens.is('{')) tokens.fail("')'");
      if (tokens.token[0] === '%') parameter = canonical(tokens.token);
    }
    if (isNumbered(parameter)) nextNumber = Number(parameter.slice(1)) + 1;
    parameters.set(parameter, type);
  }
  const { start } = tokens;
  while (!tokens.is('{')) {
    if (/^(?:|%.*|.*:|\}|define|ret|br)$/.test(tokens.token)) tokens.fail("'{'");
    if (tokens.accept('prefix') || tokens.accept('prologue') || tokens.accept('personality')) {
      tokens.type();
      new InstrReader(tokens).skipConstant();
    } else {
      tokens.accept('!');
      tokens.skip();
    }
  }
  const attributes = tokens.since(start);
  tokens.next();
  return { name, attributes, parameters, nextNumber };
}

const isNumbered = (name: string) => /^%\d+$/.test(name);

function skim(fn: IrRoutine, header: Header, bodyStart: number): IrRoutine | undefined {
  const { text } = fn.module.source;
  const matches: RegExpExecArray[] = [];
  let position = bodyStart;
  for (;;) {
    PRINTED_BLOCK.lastIndex = position;
    const match = PRINTED_BLOCK.exec(text);
    if (!match) break;
    const name = `%${match[2] ?? header.nextNumber}`;
    if (match[2] === undefined ? position !== bodyStart : fn.blocksByName.has(name)) return undefined;
    const block = fn.declareBlock(name);
    block.isUnlabelled = match[2] === undefined;
    block.sourceStart = block.isUnlabelled ? position : text.indexOf(match[1], position);
    block.bodyStart = block.sourceStart + match[1].length;
    block.bodyEnd = position = PRINTED_BLOCK.lastIndex;
    block.preview = match[3] ?? '';
    fn.written.push(block);
    matches.push(match);
  }
  CLOSING.lastIndex = position;
  if (matches.length === 0 || !CLOSING.test(text)) return undefined;
  fn.end = CLOSING.lastIndex;
  for (let at = 0; at < matches.length; at++) {
    const block = fn.written[at];
    const { 4: ifTrue, 5: otherwise, 6: exit } = matches[at];
    if (exit === undefined) {
      block.exit = 'br';
      if ((ifTrue && !connect(block, ifTrue)) || !connect(block, otherwise)) return undefined;
    } else {
      block.exit = exit[0] === '%' ? 'invoke' : (/^\w+/.exec(exit) as string[])[0];
      for (const label of exit.match(/(?<=\blabel )%[-\w$.]*/g) ?? [])
        if (!connect(block, label)) return undefined;
    }
  }
  return fn.text.includes('"') && /%"[^"]*" = |[( ]%"[-\w$.\\]*"[,)\r\n]/.test(fn.text) ? undefined : fn;
}

function connect(block: IrBlock, label: string): boolean {
  const successor = block.fn.blocksByName.get(label);
  if (!successor) return false;
  block.successors = withAdded(block.successors, successor);
  successor.predecessors = withAdded(successor.predecessors, block);
  return true;
}

/** Most blocks have one or two edges each way, and `push` would make room for seventeen. */
function withAdded(blocks: readonly IrBlock[], block: IrBlock): readonly IrBlock[] {
  if (blocks.length < 2) return blocks.length === 0 ? [block] : [blocks[0], block];
  (blocks as IrBlock[]).push(block);
  return blocks;
}

const skimmedBlocks: BlockParser = {
  all(block) {
    const instrs = readInstrs(new Tokens(block.fn.module.source, block.bodyStart), block);
    checkPhis(block, instrs);
    return instrs;
  },
  phis(block) {
    const { source } = block.fn.module;
    const phis = [];
    for (let offset = source.endOfLine(block.bodyStart); ; offset = source.endOfLine(offset)) {
      PHI_LINE.lastIndex = offset;
      if (!PHI_LINE.test(source.text)) break;
      phis.push(new InstrReader(new Tokens(source, offset)).read());
    }
    checkPhis(block, phis);
    return phis;
  },
  above(block, offset) {
    const { source } = block.fn.module;
    const start = source.startOfLine(source.startOfLine(offset) - 1);
    if (start <= block.bodyStart || source.text.startsWith('     ', start)) return undefined;
    return new InstrReader(new Tokens(source, start)).read();
  },
};

/** Reads up to and including a terminator. */
function readInstrs(tokens: Tokens, block: IrBlock): IrInstr[] {
  const { text } = tokens.source;
  const reader = new InstrReader(tokens);
  const instrs = [];
  for (let position = block.bodyStart; ; position = COMMENT.lastIndex) {
    if (tokens.is('}') || tokens.token.endsWith(':')) tokens.fail('a terminator to end the block');
    const instr = reader.read();
    instr.lead = text.slice(position, instr.sourceStart);
    instrs.push(instr);
    if (TERMINATORS.has(instr.opcode)) return instrs;
    COMMENT.lastIndex = tokens.previousEnd;
    instr.comment = (COMMENT.exec(text) as string[])[0];
  }
}

function parse(fn: IrRoutine, header: Header, tokens: Tokens): IrRoutine {
  const { source } = tokens;
  const types = new Map(header.parameters);
  let { nextNumber } = header;
  const define = (given: string | undefined, type: string, offset: number) => {
    const name = given ?? `%${nextNumber}`;
    if (types.has(name)) throw new SourceError(source, offset, `'${readable(name)}' is defined twice`);
    if (isNumbered(name)) {
      if (Number(name.slice(1)) < nextNumber)
        throw new SourceError(
          source,
          offset,
          `expected a number of at least ${nextNumber}, but found '${name}'`,
        );
      nextNumber = Number(name.slice(1)) + 1;
    }
    types.set(name, type);
    return name;
  };

  do {
    const { token, start, previousEnd } = tokens;
    const label = token.endsWith(':') ? canonical(`%${tokens.next().slice(0, -1)}`) : undefined;
    const block = fn.declareBlock(define(label, 'label', start));
    block.isUnlabelled = label === undefined;
    block.sourceStart = label ? start : previousEnd;
    COMMENT.lastIndex = tokens.previousEnd;
    COMMENT.test(source.text);
    block.bodyStart = label ? COMMENT.lastIndex : previousEnd;
    const instrs = readInstrs(tokens, block);
    for (const instr of instrs) {
      if (instr.type === 'void' || instr.opcode[0] === '#') {
        if (instr.name) throw fn.error(`'${instr.opcode}' has no result to name`, instr);
        continue;
      }
      if (!instr.name) instr.text = undefined;
      instr.name = define(instr.name, instr.type, instr.sourceStart);
    }
    block.adopt(instrs);
    block.exit = instrs[instrs.length - 1].opcode;
    block.bodyEnd = tokens.previousEnd;
    fn.written.push(block);
    if (tokens.is('') || tokens.is('define') || tokens.is('declare')) tokens.fail("'}' to end the function");
  } while (!tokens.is('}') && !tokens.is('uselistorder'));
  while (!tokens.accept('}')) tokens.skip();
  fn.end = tokens.previousEnd;

  checkValues(fn, types);
  for (const block of fn.written) {
    const { operands } = block.instrs[block.instrs.length - 1];
    for (const { value, type } of operands) if (type === 'label') connect(block, value);
  }
  for (const block of fn.written) checkPhis(block, block.instrs);
  return fn;
}
