import type { Block } from './block';
import type { MachineFunction } from './function';
import type { PhysicalRegister } from './target/registers';

export interface FrameFacts {
  /** Whether `prologepilog` has run. A hand-written function may not say. */
  readonly isLaidOut: boolean | undefined;
  readonly hasCalls: boolean;
  readonly hasTailCall: boolean;
  /** Whether the stack pointer moves in the body, as it does around a call. */
  readonly adjustsStack: boolean;
  /** Whether it moves by an amount that is not known, as inline assembly can make it. */
  readonly hasOpaqueStackAdjustment: boolean;
  readonly hasStackMap: boolean;
  readonly hasPatchPoint: boolean;
  readonly hasStackProtector: boolean;
  readonly hasVariableSizedObjects: boolean;
  readonly isFrameAddressTaken: boolean;
  readonly stackSize: number;
  readonly maxAlignment: number;
  /** The most bytes of arguments that one call passes on the stack, once that is worked out. */
  readonly maxCallFrameSize: number | undefined;
  /** The size of the block of objects that have a `localOffset`. */
  readonly localFrameSize: number;
}

/** `%stack.ID`, or `%fixed-stack.ID` if its place is settled by the calling convention. */
export interface FrameObject {
  readonly id: number;
  readonly isFixed: boolean;
  readonly type: 'default' | 'spill-slot' | 'variable-sized';
  /** From the stack pointer on entry. Unless the object is fixed, it holds only once the frame is laid out. */
  readonly offset: number;
  readonly size: number;
  readonly alignment: number;
  /** False for the separate areas that some targets have, such as that of scalable vectors. */
  readonly isOnMainStack: boolean;
  readonly isImmutable: boolean;
  /** Its place in the block of locals that may share a base register. */
  readonly localOffset?: number;
  /** The callee-saved register that it holds, and whether the epilogue loads that again. */
  readonly savedRegister?: PhysicalRegister;
  readonly isRestored?: boolean;
  /** The `!DIExpression(...)` of the variable that lives in it. */
  readonly debugExpression?: string;
}

/** An object to add, by the names that MIR has for its fields. */
export interface NewFrameObject {
  readonly size: number | string;
  readonly alignment: number | string;
  readonly type?: FrameObject['type'];
  /** Such as `$lr`. */
  readonly 'callee-saved-register'?: string;
}

type ObjectChange = Partial<Pick<FrameObject, 'offset' | 'size' | 'isRestored' | 'debugExpression'>>;
type FactChange = Pick<
  FrameFacts,
  'isLaidOut' | 'hasCalls' | 'adjustsStack' | 'stackSize' | 'maxCallFrameSize'
>;

/** A function's stack frame. */
export class Frame {
  private index: { objects: readonly FrameObject[]; byId: Map<number, FrameObject> } | undefined = undefined;

  /** @internal */
  constructor(private readonly fn: MachineFunction) {}

  get facts(): FrameFacts {
    return this.fn.part('frame');
  }

  get isLaidOut(): boolean | undefined {
    return this.facts.isLaidOut;
  }

  /** The fixed objects come first. */
  get objects(): readonly FrameObject[] {
    return this.fn.part('objects');
  }

  /** Where shrink-wrapping has put the prologue, if it has. See the `frameBlocks` analysis for where it goes. */
  get savePoints(): Block[] {
    return this.fn.blocksNumbered(this.fn.part('savePoints'));
  }

  get restorePoints(): Block[] {
    return this.fn.blocksNumbered(this.fn.part('restorePoints'));
  }

  /** The object that an operand of this kind and value names. */
  object(kind: 'stack-object' | 'fixed-stack-object', id: number): FrameObject | undefined {
    const { objects } = this;
    if (this.index?.objects !== objects)
      this.index = {
        objects,
        byId: new Map(objects.map((each) => [each.isFixed ? ~each.id : each.id, each])),
      };
    return this.index.byId.get(kind === 'stack-object' ? id : ~id);
  }

  setPoints(save: Block, restore: Block): void {
    if (`${this.savePoints};${this.restorePoints}` === `${save};${restore}`) return;
    this.fn.setParts({ savePoints: [save.number], restorePoints: [restore.number] });
  }

  /** Sends the prologue back to the entry, and the epilogues to the returns. */
  clearPoints(): void {
    if (this.savePoints.length > 0) this.fn.setParts({ savePoints: [], restorePoints: [] });
  }

  update(facts: Partial<FactChange>): void {
    this.fn.setParts({ frame: { ...this.facts, ...facts } });
  }

  /** Adds a stack object, and returns its id. */
  addObject({ size, alignment, type = 'default', 'callee-saved-register': saved }: NewFrameObject): number {
    const { objects, fn } = this;
    if (
      !(
        Number.isSafeInteger(Number(size)) &&
        Number(size) > 0 &&
        Number.isInteger(Math.log2(Number(alignment)))
      )
    )
      throw new Error('a stack object needs a size, and an alignment that is a power of 2');
    const object: FrameObject = {
      id: objects.reduce((next, { id, isFixed }) => (isFixed ? next : Math.max(next, id + 1)), 0),
      isFixed: false,
      type,
      offset: 0,
      size: Number(size),
      alignment: Number(alignment),
      isOnMainStack: true,
      isImmutable: false,
      ...(saved && { savedRegister: fn.target.tables.register(saved.replace('$', '')), isRestored: true }),
    };
    fn.setParts({ objects: [...objects, object] });
    return object.id;
  }

  /** Changes each object for which `change` returns something. */
  updateObjects(change: (object: FrameObject) => ObjectChange | undefined): void {
    const objects = this.objects.map((object) => {
      const fields = change(object);
      return fields ? { ...object, ...fields } : object;
    });
    this.fn.setParts({ objects });
  }
}
