import { getOrCreate } from '../support/collections';
import type { IrModule } from './module';
import { unquote } from './syntax';

export interface SourcePosition {
  /** As the compiler was given it. */
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** A line of source in one copy of a function; inlining makes several. */
interface Position {
  readonly line: string;
  readonly column: string;
  readonly scope: string;
  /** The location of the call that this copy was inlined at. */
  readonly inlinedAt: string | undefined;
}

/** Guards against cycles in hand-written metadata. */
const MAX_DEPTH = 1000;

/** Answers questions about debug locations, given as `!12` or as an inline `!DILocation(...)`. */
export class DebugInfo {
  private readonly positions = new Map<string, Position | undefined>();

  constructor(private readonly module: IrModule) {}

  /** Undefined for code that belongs to no one line. */
  sourceOf(location: string | undefined): SourcePosition | undefined {
    const position = location === undefined ? undefined : this.positionOf(location);
    if (!position || position.line === '0') return undefined;
    const fileNode = this.scopeChain(position.scope)
      .map((scope) => field(this.node(scope), 'file'))
      .find(Boolean);
    const name = /\bfilename:\s*("[^"]*")/.exec(this.node(fileNode ?? ''))?.[1];
    return name
      ? { file: unquote(name), line: Number(position.line), column: Number(position.column) }
      : undefined;
  }

  inlinedAt(location: string | undefined): string | undefined {
    return location === undefined ? undefined : this.positionOf(location)?.inlinedAt;
  }

  /**
   * The location for code that stands for both: what they have in common, so that a debugger or a
   * profiler does not see one line run in the other's place. Undefined if either is.
   */
  merge(first: string | undefined, second: string | undefined): string | undefined {
    if (first === undefined || second === undefined) return undefined;
    if (first === second) return first;
    const others = this.inliningChain(second);
    for (const own of this.inliningChain(first)) {
      const other = others.find(({ inlinedAt }) => inlinedAt === own.inlinedAt);
      const otherScopes = other ? this.scopeChain(other.scope) : [];
      const scope = this.scopeChain(own.scope).find((candidate) => otherScopes.includes(candidate));
      if (!other || scope === undefined) continue;
      const line = own.line === other.line ? own.line : '0';
      const column = line !== '0' && own.column === other.column ? `, column: ${own.column}` : '';
      return `!DILocation(line: ${line}${column}, scope: ${scope}${own.inlinedAt ? `, inlinedAt: ${own.inlinedAt}` : ''})`;
    }
    return undefined;
  }

  /** From the location itself out to the function that everything was inlined into. */
  private inliningChain(location: string): Position[] {
    const chain = [];
    let position = this.positionOf(location);
    for (
      ;
      position && chain.length < MAX_DEPTH;
      position = position.inlinedAt ? this.positionOf(position.inlinedAt) : undefined
    ) {
      chain.push(position);
    }
    return chain;
  }

  /** From a scope out to its subprogram. */
  private scopeChain(innermost: string): string[] {
    const chain = [];
    for (let scope: string | undefined = innermost; scope && chain.length < MAX_DEPTH; ) {
      chain.push(scope);
      const node = this.node(scope);
      scope = node.includes('!DILexicalBlock') ? field(node, 'scope') : undefined;
    }
    return chain;
  }

  private positionOf(location: string): Position | undefined {
    return getOrCreate(this.positions, location, () => {
      const [own, inlinedAt] = splitInlinedAt(this.node(location));
      const scope = field(own, 'scope');
      return scope === undefined
        ? undefined
        : { line: field(own, 'line') ?? '0', column: field(own, 'column') ?? '0', scope, inlinedAt };
    });
  }

  private node(reference: string): string {
    return /^!\d/.test(reference) ? (this.module.metadata(reference.slice(1)) ?? '') : reference;
  }
}

/** An inline location may hold another, with fields of the same names. */
function splitInlinedAt(node: string): [own: string, inlinedAt: string | undefined] {
  const match = /inlinedAt:\s*(!\d+|!DILocation\(.*\)(?=.*\)))/.exec(node);
  return match ? [node.replace(match[0], ''), match[1]] : [node, undefined];
}

function field(node: string, name: string): string | undefined {
  return new RegExp(`\\b${name}:\\s*(!?\\d+)`).exec(node)?.[1];
}
