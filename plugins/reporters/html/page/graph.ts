import { Graph, layout } from '@dagrejs/dagre';
import type { PackedBlock } from '../data';
import type { Alignment } from './align';
import type { Column } from './column';
import { arrowhead, button, element, fill, formatFrequency, formatShare, svg } from './dom';

/** Beyond this a drawing is neither quick to lay out nor possible to read, so only a part is drawn. */
const MAX_BLOCKS = 40;
const NODE = { width: 76, height: 38 };
/** Below this, a graph is shown in part and must be dragged. */
const SMALLEST_READABLE_SCALE = 0.6;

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
  private readonly nodes = new Map<number, Point & { shape: SVGElement }>();
  private column: Column | undefined;
  private size = { width: 1, height: 1 };
  private view = { x: 0, y: 0, scale: 1 };

  constructor(
    private readonly alignment: Alignment,
    private readonly onSelect: (block: number) => void,
  ) {
    this.canvas.addEventListener('pointermove', ({ buttons, movementX, movementY }) => {
      if (buttons === 1) this.moveTo(this.view.x + movementX, this.view.y + movementY, this.view.scale);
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

  /** `around` are the blocks of interest, the first above all. */
  show(column: Column, around: readonly number[]): void {
    const blocks = this.alignment.data.listings[column.after];
    const present = around.filter((number) => blocks.some((block) => block.number === number));
    if (column !== this.column || present.some((number) => !this.nodes.has(number))) {
      this.column = column;
      const shown = neighbourhood(blocks, present);
      const part = shown.length < blocks.length ? `, ${shown.length} of ${blocks.length} blocks` : '';
      fill(this.note, `${column.pass ? 'after ' : ''}${column.title}${part}`);
      this.draw(shown, column);
    }
    for (const [number, { shape }] of this.nodes)
      shape.classList.toggle('selected', present.includes(number));
    this.frame(this.nodes.get(present[0]) ?? this.nodes.values().next().value);
  }

  private draw(blocks: readonly PackedBlock[], column: Column): void {
    const graph = new Graph().setGraph({ nodesep: 26, ranksep: 30, edgesep: 12, marginx: 30, marginy: 16 });
    for (const { number } of blocks) graph.setNode(String(number), { ...NODE });
    const edges = blocks.flatMap((block) =>
      block.successors.filter(({ to }) => graph.hasNode(String(to))).map((edge) => ({ block, ...edge })),
    );
    for (const { block, to } of edges) {
      const label = block.successors.length > 1 ? { width: 30, height: 10, labelpos: 'c' as const } : {};
      graph.setEdge(String(block.number), String(to), label);
    }
    if (blocks.length > 0) layout(graph);
    this.size = { width: graph.graph().width ?? 1, height: graph.graph().height ?? 1 };

    const heatOf = heatScale(blocks);
    this.nodes.clear();
    for (const block of blocks) {
      const { x, y } = graph.node(String(block.number));
      const isCut = block.successors.some(({ to }) => !graph.hasNode(String(to)));
      this.nodes.set(block.number, {
        x,
        y,
        shape: this.drawBlock(block, { x, y }, heatOf(block.frequency), isCut),
      });
    }
    const lines = edges.map(({ block, to, probability }) => {
      const { points, x, y } = graph.edge(String(block.number), String(to));
      const width = 1 + 1.5 * heatOf(block.frequency * probability);
      return [
        svg('path', {
          class: 'flow',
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

  private drawBlock(block: PackedBlock, { x, y }: Point, heat: number, isCut: boolean): SVGElement {
    const section = this.alignment.sectionOf.get(block.number);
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
    shape.addEventListener('click', () => this.onSelect(block.number));
    return shape;
  }

  /** One dashed arrow for all the instructions that went from one block to another. */
  private drawMoves({ links }: Column): SVGElement[] {
    const routes = new Set(links.map(({ from, to }) => `${from.section.number} ${to.section.number}`));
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
function neighbourhood(blocks: readonly PackedBlock[], around: readonly number[]): readonly PackedBlock[] {
  if (blocks.length <= MAX_BLOCKS) return blocks;
  const neighbours = new Map(
    blocks.map(({ number, successors }) => [number, successors.map(({ to }) => to)]),
  );
  for (const { number, successors } of blocks)
    for (const { to } of successors) neighbours.get(to)?.push(number);
  const reached = new Set(around.length > 0 ? around : [blocks[0].number]);
  for (const number of reached) {
    // A large switch would fill the drawing by itself.
    for (const next of neighbours.get(number)?.slice(0, 6) ?? [])
      if (reached.size < MAX_BLOCKS) reached.add(next);
  }
  return blocks.filter((block) => reached.has(block.number));
}

/** Maps the blocks' frequencies to 0..1, by their logarithms. */
function heatScale(blocks: readonly PackedBlock[]): (frequency: number) => number {
  const logarithms = blocks.filter((block) => block.frequency > 0).map((block) => Math.log(block.frequency));
  const low = Math.min(...logarithms);
  const range = Math.max(1, Math.max(...logarithms) - low);
  return (frequency) => Math.max(0, (Math.log(frequency) - low) / range) || 0;
}

function curve(points: readonly Point[]): string {
  const steps = points.slice(1).map(({ x, y }, at) => {
    const next = points[at + 2];
    return next ? `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}` : `L${x} ${y}`;
  });
  return `M${points[0].x} ${points[0].y}${steps.join('')}`;
}
