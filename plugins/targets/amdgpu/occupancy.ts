// The waves on an execution unit share its registers. How many must fit there at once follows from
// the size of a work group, and sets how many registers each may use.

import { conventionOf, defineAnalysis, type MachineFunction, type Subtarget } from 'mirpipe';

type Range = readonly [least: number, most: number];

const isGfx10Plus = (subtarget: Subtarget) => subtarget.has('gfx10-insts');
const roundDown = (value: number, granule: number) => value - (value % granule);
const clamp = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);

export function isWave32(subtarget: Subtarget): boolean {
  return subtarget.has('wavefrontsize32') || (isGfx10Plus(subtarget) && !subtarget.has('wavefrontsize64'));
}

/** What one compute unit has to share out. */
class ComputeUnit {
  readonly lanes: number;
  readonly executionUnits: number;
  /** For each execution unit. */
  readonly waveSlots: number;
  private readonly barriers: number;
  private readonly localMemory: number;

  constructor(private readonly subtarget: Subtarget) {
    const isPaired = isGfx10Plus(subtarget) && !subtarget.has('cumode');
    const localMemory = [327680, 163840, 65536].find((size) =>
      subtarget.has(`addressablelocalmemorysize${size}`),
    );
    this.lanes = isWave32(subtarget) ? 32 : 64;
    this.executionUnits = isGfx10Plus(subtarget) && !isPaired && !subtarget.has('gfx1250-insts') ? 2 : 4;
    if (isGfx10Plus(subtarget)) this.waveSlots = subtarget.has('gfx10-3-insts') ? 16 : 20;
    else this.waveSlots = subtarget.has('gfx90a-insts') ? 8 : 10;
    this.barriers = isPaired ? 32 : 16;
    this.localMemory = (localMemory ?? 32768) * (isPaired ? 2 : 1);
  }

  /** How many waves an execution unit holds, at worst and at best, over the sizes that a group may have. */
  occupancy(groupSizes: Range, localBytes: number): Range {
    const slots = this.waveSlots * this.executionUnits;
    const groupsByMemory = Math.floor(this.localMemory / Math.max(localBytes, 1));
    const [smallest, largest] = groupSizes.map((size) => Math.ceil(size / this.lanes));
    const groupsOf = (waves: number) =>
      Math.min(Math.floor(slots / waves), waves > 1 ? this.barriers : slots, groupsByMemory);
    const resident = (waves: number) => waves * groupsOf(waves);
    let [least, most] = [resident(smallest), resident(largest)];
    if (most < least) {
      // Sizes in between may pack worse than the largest, or better than the smallest.
      const sizes = Array.from({ length: largest - smallest + 1 }, (_, index) => smallest + index);
      const packingLike = (size: number) =>
        sizes.filter((other) => groupsOf(other) === groupsOf(size)).map(resident);
      [least, most] = [Math.min(...packingLike(largest)), Math.max(...packingLike(smallest))];
    }
    const perUnit = (waves: number) => clamp(waves, 1, this.waveSlots);
    return [perUnit(Math.floor(least / this.executionUnits)), perUnit(Math.ceil(most / this.executionUnits))];
  }

  /** The scalar registers that instructions can name. */
  get addressableScalars(): number {
    if (this.subtarget.has('sgpr-init-bug')) return 96;
    if (isGfx10Plus(this.subtarget)) return 106;
    return this.subtarget.has('gfx8-insts') ? 102 : 104;
  }

  /** The scalar registers for each of `waves` waves, `vcc` and its like included. */
  scalars(waves: number): number {
    const { subtarget } = this;
    if (isGfx10Plus(subtarget)) return 108;
    const [total, granule, limit] = subtarget.has('gfx8-insts') ? [800, 16, 112] : [512, 8, 104];
    const share = Math.floor(total / waves) - (subtarget.has('trap-handler') ? 16 : 0);
    return Math.min(roundDown(share, granule), limit);
  }

  get addressableVectors(): number {
    return this.subtarget.has('1024-addressable-vgprs') ? 32768 / this.lanes : 256;
  }

  /** The vector registers for each of `waves` waves; on gfx90a, accumulators come out of the same share. */
  vectors(waves: number): number {
    const { subtarget, lanes } = this;
    if (subtarget.has('gfx90a-insts')) return roundDown(Math.floor(512 / waves), 8);
    let [total, granule] = [isGfx10Plus(subtarget) ? 512 : 256, subtarget.has('gfx10-3-insts') ? 8 : 4];
    if (subtarget.has('allocate1_5xvgprs')) [total, granule] = [768, 12];
    const scale = 64 / lanes;
    return Math.min(roundDown(Math.floor((total * scale) / waves), granule * scale), this.addressableVectors);
  }
}

export interface RegisterBudget {
  /** How many registers of each kind the allocator may use. */
  readonly sgpr: number;
  readonly vgpr: number;
  readonly agpr: number;
  /** How many it can use without lowering occupancy. */
  readonly scalarPressure: number;
  readonly vectorPressure: number;
}

function numbersOf(fn: MachineFunction, attribute: string): (number | undefined)[] {
  return fn.ir?.attributes.get(attribute)?.match(/\d+/g)?.map(Number) ?? [];
}

function groupSizesOf(fn: MachineFunction, unit: ComputeUnit): Range {
  const [least = 0, most = 0] = numbersOf(fn, 'amdgpu-flat-work-group-size');
  if (least >= 1 && least <= most && most <= 1024) return [least, most];
  return [1, /^amdgpu_[vlhegp]s$/.test(conventionOf(fn)) ? unit.lanes : 1024];
}

/** The waves that must, and that can, fit on an execution unit. An impossible request is ignored. */
function wavesOf(fn: MachineFunction, unit: ComputeUnit, groupSizes: Range): Range {
  const [, possible] = unit.occupancy(groupSizes, numbersOf(fn, 'amdgpu-lds-size')[0] ?? 0);
  const needed = Math.min(Math.ceil(groupSizes[1] / unit.lanes / unit.executionUnits), possible);
  const [least = 1, most = unit.waveSlots] = numbersOf(fn, 'amdgpu-waves-per-eu');
  const isPossible = least >= needed && least <= Math.min(possible, most) && most <= unit.waveSlots;
  return isPossible ? [least, Math.min(most, possible)] : [needed, possible];
}

function scalarBudget(fn: MachineFunction, unit: ComputeUnit, [least, most]: Range): number {
  const { subtarget } = fn.target;
  // Before gfx10, `vcc`, `flat_scr` and `xnack_mask` take the last registers of a wave's share.
  let special = subtarget.has('xnack-support') && !isGfx10Plus(subtarget) ? 4 : 2;
  if (subtarget.has('flat-address-space') && !isGfx10Plus(subtarget))
    special = subtarget.has('gfx8-insts') ? 6 : 4;
  const share = subtarget.has('sgpr-init-bug') ? 96 : unit.scalars(least);
  const [requested = 0] = numbersOf(fn, 'amdgpu-num-sgpr');
  const floor = most >= unit.waveSlots || isGfx10Plus(subtarget) ? special : unit.scalars(most + 1);
  return Math.min(
    (requested > floor && requested < share ? requested : share) - special,
    unit.addressableScalars,
  );
}

function vectorBudget(fn: MachineFunction, unit: ComputeUnit, [least, most]: Range): number {
  const [requested] = numbersOf(fn, 'amdgpu-num-vgpr');
  if (requested === undefined) return unit.vectors(least);
  const floor = unit.vectors(most) === unit.vectors(unit.waveSlots) ? 0 : unit.vectors(most + 1) + 1;
  return clamp(requested * (fn.target.subtarget.has('gfx90a-insts') ? 2 : 1), floor, unit.vectors(least));
}

function splitVectors(fn: MachineFunction, unit: ComputeUnit, total: number): { vgpr: number; agpr: number } {
  const { subtarget } = fn.target;
  if (!subtarget.has('gfx90a-insts')) return { vgpr: total, agpr: subtarget.has('mai-insts') ? total : 0 };
  const [asked, most = total] = numbersOf(fn, 'amdgpu-agpr-alloc');
  const least = asked === undefined ? total / 2 : Math.min(Math.ceil(asked / 4) * 4, 256, total);
  const vgpr = Math.min(total - least, unit.addressableVectors);
  return { vgpr, agpr: Math.min(total - vgpr, Math.max(least, most)) };
}

export const registerBudget = defineAnalysis<RegisterBudget>({
  name: 'amdgpu-register-budget',
  dependsOn: 'nothing',
  compute(fn) {
    const unit = new ComputeUnit(fn.target.subtarget);
    const groupSizes = groupSizesOf(fn, unit);
    const waves = wavesOf(fn, unit, groupSizes);
    const [occupancy] = unit.occupancy(groupSizes, Number(fn.targetInfo.ldsSize) || 0);
    const sgpr = scalarBudget(fn, unit, waves);
    const vectors = vectorBudget(fn, unit, waves);
    return {
      sgpr,
      ...splitVectors(fn, unit, vectors),
      scalarPressure: Math.min(unit.scalars(occupancy), sgpr),
      vectorPressure: Math.min(unit.vectors(occupancy), vectors),
    };
  },
});
