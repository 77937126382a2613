import { IrInstr, type IrOperand } from './instr';
import { canonical, type Tokens } from './tokens';

const words = (text: string) => text.split(' ');

/**
 * What follows each opcode and its flags: `V` is a type and a value, `v` a value of the same type as the
 * last, `T` the result's type, `t` another type and `w` a word. An empty form is read by code of its own.
 */
const FORMS = new Map(
  Object.entries({
    'add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem': 'V , v',
    'icmp fcmp': 'w V , v',
    'trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr bitcast addrspacecast':
      'V to T',
    'fneg freeze resume extractvalue': 'V',
    'select insertelement shufflevector cmpxchg': 'V , V , V',
    'extractelement insertvalue store': 'V , V',
    load: 'T , V',
    atomicrmw: 'w V , V',
    va_arg: 'V , T',
    'getelementptr alloca': 't',
    catchret: 'from token to V',
    'phi call invoke callbr br switch indirectbr ret unreachable fence landingpad catchswitch catchpad cleanuppad cleanupret':
      '',
  }).flatMap(([opcodes, form]) => words(opcodes).map((opcode) => [opcode, form ? words(form) : []] as const)),
);

export const OPCODES = [...FORMS.keys()];
export const TERMINATORS = new Set(
  words('br switch ret unreachable invoke resume indirectbr callbr catchswitch catchret cleanupret'),
);
const FLAGS = new Set(
  words('nuw nsw exact disjoint nneg samesign inbounds nusw fast nnan ninf nsz arcp contract afn reassoc'),
);
const MODIFIERS = new Set(words('atomic volatile weak inalloca swifterror'));
const ORDERINGS = new Set(words('syncscope ( unordered monotonic acquire release acq_rel seq_cst'));
const SIMPLE_CONSTANT = /^(?:[-+]?\d|[us]0x|@.|(?:true|false|null|undef|poison|zeroinitializer|none)$)/;
const CONSTANT_MAKERS = new Set(words('splat blockaddress ptrauth dso_local_equivalent no_cfi asm c'));
const RESULT_LIKE_OPERAND =
  /^(?:f?(?:add|sub|mul|neg)|[usf](?:div|rem)|shl|[la]shr|and|x?or|freeze|insert\w+)$/;
const NO_RESULT = new Set(
  words('store fence br switch ret unreachable resume indirectbr catchret cleanupret'),
);
/** What can start the next instruction, and so is not one of a call's attributes. */
const MARKERS = new Set(words('tail musttail notail'));

/** Reads instructions, noting where each operand stands in the text. */
export class InstrReader {
  private instr: IrInstr = undefined as never;
  /** Where the text that belongs to no operand yet starts. */
  private position = 0;
  private lastType = '';

  constructor(private readonly tokens: Tokens) {}

  read(): IrInstr {
    const { tokens } = this;
    const { start } = tokens;
    const name = tokens.token[0] === '%' ? canonical(tokens.next()) : undefined;
    if (name) tokens.expect('=');
    const marker = MARKERS.has(tokens.token) ? `${tokens.next()} ` : '';
    const isRecord = tokens.token.startsWith('#dbg_');
    const form = FORMS.get(tokens.token) ?? (isRecord ? [] : tokens.fail('an instruction'));
    const instr = new IrInstr(tokens.next());
    this.instr = instr;
    while (FLAGS.has(tokens.token)) instr.flags = [...instr.flags, tokens.next()];
    this.position = tokens.previousEnd;
    while (MODIFIERS.has(tokens.token)) tokens.next();
    if (isRecord) this.metadata();
    for (const part of form) this.part(part);
    this.irregularParts();
    this.trailer();
    if (NO_RESULT.has(instr.opcode)) instr.type = 'void';
    else if (RESULT_LIKE_OPERAND.test(instr.opcode)) instr.type = instr.operands[0].type;
    else if (instr.opcode === 'select') instr.type = instr.operands[1].type;
    instr.name = name;
    instr.marker = marker;
    instr.isDebug = isRecord || instr.callee?.startsWith('@llvm.dbg.') === true;
    instr.sourceStart = start;
    instr.text = tokens.since(start);
    return instr;
  }

  /** Takes a value that is part of no instruction. */
  skipConstant(): void {
    const { tokens } = this;
    const { token } = tokens;
    if (token[0] === '%' || SIMPLE_CONSTANT.test(token)) {
      tokens.next();
      return;
    }
    if (tokens.isAtBracket) {
      tokens.skip();
      return;
    }
    if (!CONSTANT_MAKERS.has(token) && !FORMS.has(token)) tokens.fail('a value');
    const { start } = tokens;
    tokens.next();
    while (FLAGS.has(tokens.token) || /^(?:sideeffect|alignstack|inteldialect|unwind)$/.test(tokens.token))
      tokens.next();
    if (tokens.accept('inrange')) tokens.skip();
    if (!/^[("@]/.test(tokens.token)) {
      tokens.seek(start);
      tokens.fail('a value');
    }
    tokens.skip();
    if (token !== 'asm') return;
    tokens.expect(',');
    tokens.skip();
  }

  private part(part: string): void {
    const { tokens } = this;
    if (part === 'V') this.typedValue();
    else if (part === 'v') this.value(this.lastType);
    else if (part === 'T') this.instr.type = tokens.type();
    else if (part === 't') tokens.type();
    else if (part === 'token') this.value('token');
    else if (part !== 'w') tokens.expect(part);
    else if (/^[a-z_]+$/.test(tokens.token)) tokens.next();
    else tokens.fail('a predicate or an operation');
  }

  private irregularParts(): void {
    const { tokens, instr } = this;
    switch (instr.opcode) {
      case 'phi':
        instr.type = tokens.type();
        for (let isFirst = true; isFirst ? tokens.is('[') : this.acceptComma('['); isFirst = false) {
          tokens.next();
          this.value(instr.type);
          tokens.expect(',');
          this.value('label');
          tokens.expect(']');
        }
        break;
      case 'call':
      case 'invoke':
      case 'callbr':
        this.call();
        if (instr.opcode === 'call') break;
        tokens.expect('to');
        this.label();
        if (instr.opcode === 'callbr') this.list('[', ']', () => this.label());
        else this.unwind();
        break;
      case 'br':
        this.typedValue();
        for (let left = this.lastType === 'label' ? 0 : 2; left > 0; left--) {
          tokens.expect(',');
          this.label();
        }
        break;
      case 'switch':
        this.typedValue();
        tokens.expect(',');
        this.label();
        for (tokens.expect('['); !tokens.accept(']'); this.label()) {
          this.typedValue();
          tokens.expect(',');
        }
        break;
      case 'indirectbr':
        this.typedValue();
        tokens.expect(',');
        this.list('[', ']', () => this.label());
        break;
      case 'ret':
        this.lastType = tokens.type();
        if (this.lastType !== 'void') this.value(this.lastType);
        break;
      case 'landingpad':
        instr.type = tokens.type();
        tokens.accept('cleanup');
        while (tokens.accept('catch') || tokens.accept('filter')) this.typedValue();
        break;
      case 'catchswitch':
      case 'catchpad':
      case 'cleanuppad':
        instr.type = 'token';
        tokens.expect('within');
        this.value('token');
        this.list('[', ']', () => this.typedValue());
        if (instr.opcode === 'catchswitch') this.unwind();
        break;
      case 'cleanupret':
        tokens.expect('from');
        this.value('token');
        this.unwind();
        break;
      case 'getelementptr':
      case 'alloca':
        while (tokens.is(',') && !/^(?:!|align$|addrspace$)/.test(tokens.peek())) {
          tokens.next();
          this.typedValue();
        }
        if (instr.opcode === 'getelementptr' && instr.operands.length === 0) tokens.fail("',' and a pointer");
    }
  }

  private call(): void {
    const { tokens, instr } = this;
    while (!tokens.isAtType) {
      if (!/^[\w("]/.test(tokens.token)) tokens.fail('a type');
      tokens.skip();
    }
    // A function's type may stand in place of its result's.
    instr.type = tokens.type().replace(/(?<!addrspace|target) ?\((?:[^()]|\([^()]*\))*\)$/, '');
    this.value('ptr', 'callee');
    this.list('(', ')', () => {
      if (tokens.accept('...')) return;
      const type = tokens.type();
      while (type !== 'metadata' && this.isAtParameterAttribute) this.attribute();
      this.value(type, 'argument');
    });
    while (this.isAtFunctionAttribute) this.attribute();
    if (!tokens.is('[')) return;
    this.list('[', ']', () => {
      tokens.skip();
      this.list('(', ')', () => this.value(tokens.type(), 'bundled'));
    });
  }

  private get isAtParameterAttribute(): boolean {
    const { token } = this.tokens;
    return (
      /^[a-z"]/.test(token) &&
      !SIMPLE_CONSTANT.test(token) &&
      !CONSTANT_MAKERS.has(token) &&
      !FORMS.has(token)
    );
  }

  private get isAtFunctionAttribute(): boolean {
    const { tokens } = this;
    const { token } = tokens;
    if (/^#\d/.test(token)) return true;
    if (!/^[a-z"].*[^:]$/.test(token) || FORMS.has(token) || MARKERS.has(token)) return false;
    return token !== 'to' && token !== 'uselistorder';
  }

  private attribute(): void {
    const { tokens } = this;
    if (tokens.next() === 'align' || tokens.accept('=') || tokens.is('(')) tokens.skip();
  }

  private unwind(): void {
    const { tokens } = this;
    tokens.expect('unwind');
    if (tokens.accept('to')) tokens.expect('caller');
    else this.label();
  }

  /** Orderings, alignment, indexes and metadata. */
  private trailer(): void {
    const { tokens, instr } = this;
    while (ORDERINGS.has(tokens.token)) tokens.skip();
    while (tokens.is(',') && tokens.peek()[0] !== '!') {
      tokens.next();
      const isSpace = tokens.accept('addrspace');
      if (!isSpace) tokens.accept('align');
      if (!(isSpace ? tokens.is('(') : /^\d+$/.test(tokens.token)))
        tokens.fail('an alignment, an index or metadata');
      tokens.skip();
    }
    instr.suffix = tokens.since(this.position);
    if (!tokens.is(',')) return;
    const metadata = new Map<string, string>();
    while (tokens.accept(',')) {
      if (tokens.token[0] !== '!') tokens.fail('metadata');
      const kind = tokens.next();
      const { start } = tokens;
      if (tokens.token[0] !== '!') tokens.fail('a metadata node');
      this.metadata();
      metadata.set(kind, tokens.since(start));
    }
    instr.metadata = metadata;
  }

  /** A node, or a debug record's list. Local values in it become operands. */
  private metadata(): void {
    const { tokens } = this;
    if (!tokens.is('(') && /^!["\d]/.test(tokens.next())) return;
    tokens.skip(() => {
      const { token, start } = tokens;
      if (token[0] === '%' && /^[,)]/.test(tokens.peek()))
        this.addOperand(canonical(token), 'metadata', 'plain', start, start + token.length);
    });
  }

  private list(open: string, close: string, item: () => void): void {
    const { tokens } = this;
    tokens.expect(open);
    if (tokens.accept(close)) return;
    do item();
    while (tokens.accept(','));
    tokens.expect(close);
  }

  private acceptComma(before: string): boolean {
    return this.tokens.is(',') && this.tokens.peek() === before && this.tokens.accept(',');
  }

  private label(): void {
    this.tokens.expect('label');
    this.value('label');
  }

  private typedValue(): void {
    this.lastType = this.tokens.type();
    this.value(this.lastType);
  }

  private value(type: string, role: IrOperand['role'] = 'plain'): void {
    const { tokens } = this;
    if (type === 'metadata') {
      if (tokens.token[0] === '!') {
        this.metadata();
        return;
      }
      tokens.type();
    }
    const { start, token } = tokens;
    if (type === 'label' && token[0] !== '%') tokens.fail("a block's name");
    this.skipConstant();
    const isOneToken = tokens.previousEnd === start + token.length;
    this.addOperand(
      isOneToken ? canonical(token) : tokens.since(start),
      type,
      role,
      start,
      tokens.previousEnd,
    );
  }

  private addOperand(value: string, type: string, role: IrOperand['role'], start: number, end: number): void {
    this.instr.operands.push({
      value,
      type,
      before: this.tokens.source.text.slice(this.position, start),
      role,
    });
    this.position = end;
  }
}
