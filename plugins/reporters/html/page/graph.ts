import { Graph, layout } from '@dagrejs/dagre';
import type { BlockListing } from 'mirpipe';
import { type Section, sectionOf } from './align';
import type { Column } from './column';
import { arrowhead, button, element, fill, formatFrequency, formatShare, svg } from './dom';

/** Beyond this a drawing is neither quick to lay out nor possible to read, so only a part is drawn. */
const MAX_BLOCKS = 40;
const NODE = { width: 76, height: 38 };
/** Below this, a graph is shown in part and must be dragged. */
const SMALLEST_READABLE_SCALE = 0.6;
/** A press that moves further than this is a drag. */
const CLICK_SLACK = 4;
/** How far a block's edge to itself stands out from it. */
const LOOP_REACH = 26;

interface Point {
  x: number;
  y: number;
}

/** The control-flow graph after one pass. */
export class GraphView {
  private readonly note = element('span', 'note');
  private readonly scene = svg('g', {});
  private readonly canvas = svg(
    'svg',
    { class: 'canvas' },
    arrowhead('edge-head'),
    arrowhead('move-head'),
    this.scene,
  );
  readonly root = element(
    'section',
    'graph',
    element(
      'h2',
      '',
      'Control flow',
      this.note,
      button('plain', () => this.frame(undefined), 'Fit'),
    ),
    this.canvas,
  );
  private readonly nodes = new Map<number, Point & { shape: SVGElement; isCut: boolean }>();
  private column: Column | undefined;
  private size = { width: 1, height: 1 };
  private view = { x: 0, y: 0, scale: 1 };

  /** How far the pointer has gone since it was pressed. */
  private dragged = 0;

  /** `onSelect` is given a block's id. */
  constructor(private readonly onSelect: (id: number) => void) {
    this.canvas.addEventListener('pointerdown', () => {
      this.dragged = 0;
    });
    this.canvas.addEventListener('pointermove', ({ buttons, movementX, movementY }) => {
      if (buttons !== 1) return;
      this.dragged += Math.abs(movementX) + Math.abs(movementY);
      this.moveTo(this.view.x + movementX, this.view.y + movementY, this.view.scale);
    });
    this.canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      const { left, top } = this.canvas.getBoundingClientRect();
      const [x, y] = [event.clientX - left, event.clientY - top];
      const scale = Math.min(3, Math.max(0.1, this.view.scale * 0.998 ** event.deltaY));
      const ratio = scale / this.view.scale;
      this.moveTo(x - (x - this.view.x) * ratio, y - (y - this.view.y) * ratio, scale);
    });
  }

  /** `around` are the ids of the blocks of interest, the first above all. The zoom stays as the user left it. */
  show(column: Column, around: readonly number[]): void {
    const blocks = column.step.after;
    const present = around.flatMap((id) => blocks.find((block) => block.id === id)?.number ?? []);
    const isFirst = this.nodes.size === 0;
    const was = column === this.column ? this.nodes.get(present[0]) : undefined;
    if (column !== this.column || present.some((number) => this.nodes.get(number)?.isCut !== false)) {
      this.column = column;
      const shown = neighbourhood(blocks, present);
      const part = shown.length < blocks.length ? `${shown.length} of ${blocks.length} blocks ` : '';
      fill(this.note, `${part}after ${column.step.title}`);
      this.draw(shown, column);
    }
    for (const [number, { shape }] of this.nodes)
      shape.classList.toggle('selected', present.includes(number));
    const focus = this.nodes.get(present[0]) ?? this.nodes.values().next().value;
    if (isFirst) this.frame(focus);
    else if (focus) this.reveal(focus, was);
  }

  /** A block that was on the screen stays where it was, even if the graph around it is new. */
  private reveal(focus: Point, was: Point = focus): void {
    const { width, height } = this.canvas.getBoundingClientRect();
    const { scale } = this.view;
    const [x, y] = [this.view.x + was.x * scale, this.view.y + was.y * scale];
    const isInSight = x > 0 && x < width && y > 0 && y < height;
    this.moveTo(
      (isInSight ? x : width / 2) - focus.x * scale,
      (isInSight ? y : height / 2) - focus.y * scale,
      scale,
    );
  }

  private draw(blocks: readonly BlockListing[], column: Column): void {
    const graph = new Graph().setGraph({ nodesep: 26, ranksep: 30, edgesep: 12, marginx: 30, marginy: 16 });
    for (const { number, successors } of blocks) {
      const hasLoop = successors.some(({ to }) => to === number);
      graph.setNode(String(number), { ...NODE, width: NODE.width + (hasLoop ? 3 * LOOP_REACH : 0) });
    }
    const edges = blocks.flatMap((block) =>
      block.successors.filter(({ to }) => graph.hasNode(String(to))).map((edge) => ({ block, ...edge })),
    );
    for (const { block, to } of edges) {
      const label = block.successors.length > 1 ? { width: 30, height: 10, labelpos: 'c' as const } : {};
      if (to !== block.number) graph.setEdge(String(block.number), String(to), label);
    }
    if (blocks.length > 0) layout(graph);
    this.size = { width: graph.graph().width ?? 1, height: graph.graph().height ?? 1 };

    const heatOf = heatScale(blocks);
    const cut = new Set<number>();
    for (const { number, successors } of column.step.after)
      for (const { to } of successors)
        if (graph.hasNode(String(number)) !== graph.hasNode(String(to))) cut.add(number).add(to);
    this.nodes.clear();
    for (const block of blocks) {
      const { x, y } = graph.node(String(block.number));
      const isCut = cut.has(block.number);
      this.nodes.set(block.number, {
        x,
        y,
        isCut,
        shape: this.drawBlock(block, { x, y }, heatOf(block.frequency), isCut),
      });
    }
    const lines = edges.map(({ block, to, probability }) => {
      const isLoop = to === block.number;
      const { points, x, y } = isLoop
        ? loopAt(graph.node(String(to)))
        : graph.edge(String(block.number), String(to));
      const width = 1 + 1.5 * heatOf(block.frequency * probability);
      return [
        svg('path', {
          class: isLoop ? 'flow loop' : 'flow',
          d: curve(points),
          'stroke-width': width,
          'marker-end': 'url(#edge-head)',
        }),
        block.successors.length > 1 &&
          svg('text', { class: 'share on-edge', x, y: y + 3 }, formatShare(probability)),
      ];
    });
    fill(
      this.scene,
      lines,
      Array.from(this.nodes.values(), (node) => node.shape),
      this.drawMoves(column),
    );
  }

  private drawBlock(block: BlockListing, { x, y }: Point, heat: number, isCut: boolean): SVGElement {
    const section = this.column?.find(block.id) as Section | undefined;
    const isTouched = section && this.column?.touches(section);
    const shape = svg(
      'g',
      {
        class: `node ${isTouched ? 'touched' : ''}`,
        transform: `translate(${x} ${y})`,
        style: `--heat: ${Math.round(heat * 55)}%`,
      },
      svg('title', {}, `${block.label}: runs ${formatFrequency(block.frequency)} for each call`),
      svg('rect', { x: -NODE.width / 2, y: -NODE.height / 2, rx: 7, ...NODE }),
      svg('text', { class: 'name', y: -2 }, `bb.${block.number}${isCut ? ' …' : ''}`),
      svg('text', { class: 'share', y: 12 }, formatFrequency(block.frequency)),
    );
    shape.addEventListener('click', () => this.dragged <= CLICK_SLACK && this.onSelect(block.id));
    return shape;
  }

  /** One dashed arrow for all the instructions that went from one block to another. */
  private drawMoves({ links, step }: Column): SVGElement[] {
    const numbers = new Map(step.after.map(({ id, number }) => [id, number]));
    const routes = new Set(
      links.map(({ from, to }) => [from, to].map((end) => numbers.get(sectionOf(end).id) ?? -1).join(' ')),
    );
    return [...routes].flatMap((route) => {
      const [from, to] = route.split(' ').map((number) => this.nodes.get(Number(number)));
      if (!from || !to || from === to) return [];
      const side = to.x < from.x ? -1 : 1;
      const [start, end] = [from.x, to.x].map((x) => x + (side * NODE.width) / 2);
      const reach = (side < 0 ? Math.min(start, end) : Math.max(start, end)) + side * 30;
      const d = `M${start} ${from.y}C${reach} ${from.y} ${reach} ${to.y} ${end} ${to.y}`;
      return svg('path', {
        class: 'move current',
        d,
        'stroke-dasharray': '4 3',
        'marker-end': 'url(#move-head)',
      });
    });
  }

  /** Shows the whole graph, or the part around `focus` if the whole would be too small to read. */
  private frame(focus: Point | undefined): void {
    const { width, height } = this.canvas.getBoundingClientRect();
    const fitting = Math.min(1.1, width / this.size.width, height / this.size.height);
    const scale = focus && fitting < SMALLEST_READABLE_SCALE ? 0.8 : fitting;
    const place = (room: number, extent: number, wanted = 0) =>
      extent * scale <= room + 1
        ? (room - extent * scale) / 2
        : Math.min(0, Math.max(room - extent * scale, room / 2 - wanted * scale));
    this.moveTo(place(width, this.size.width, focus?.x), place(height, this.size.height, focus?.y), scale);
  }

  private moveTo(x: number, y: number, scale: number): void {
    this.view = { x, y, scale };
    this.scene.setAttribute('transform', `translate(${x} ${y}) scale(${scale})`);
  }
}

/** The blocks nearest to `around`, by edges in either direction. */
function neighbourhood(blocks: readonly BlockListing[], around: readonly number[]): readonly BlockListing[] {
  if (blocks.length <= MAX_BLOCKS) return blocks;
  const neighbours = new Map(
    blocks.map(({ number, successors }) => [number, successors.map(({ to }) => to)]),
  );
  for (const { number, successors } of blocks)
    for (const { to } of successors) neighbours.get(to)?.push(number);
  const reached = new Set(around.length > 0 ? around : [blocks[0].number]);
  for (const number of reached) {
    // A large switch would fill the drawing by itself.
    for (const next of neighbours.get(number)?.slice(0, number === around[0] ? MAX_BLOCKS : 6) ?? [])
      if (reached.size < MAX_BLOCKS) reached.add(next);
  }
  return blocks.filter((block) => reached.has(block.number));
}

/** Maps the blocks' frequencies to 0..1, by their logarithms. */
function heatScale(blocks: readonly BlockListing[]): (frequency: number) => number {
  const logarithms = blocks.filter((block) => block.frequency > 0).map((block) => Math.log(block.frequency));
  const low = Math.min(...logarithms);
  const range = Math.max(1, Math.max(...logarithms) - low);
  return (frequency) => Math.max(0, (Math.log(frequency) - low) / range) || 0;
}

/** Out of the block's side and back into it. dagre's own route for such an edge misses the block. */
function loopAt({ x, y }: Point): Point & { points: Point[] } {
  const [side, far] = [x + NODE.width / 2, x + NODE.width / 2 + LOOP_REACH];
  const corners = [
    [side, 10],
    [far, 18],
    [far, -18],
    [side, -10],
  ];
  return { points: corners.map(([across, down]) => ({ x: across, y: y + down })), x: far, y };
}

function curve(points: readonly Point[]): string {
  const steps = points.slice(1).map(({ x, y }, at) => {
    const next = points[at + 2];
    return next ? `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}` : `L${x} ${y}`;
  });
  return `M${points[0].x} ${points[0].y}${steps.join('')}`;
}
