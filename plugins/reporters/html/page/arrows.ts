import type { Place } from './align';
import type { Link } from './column';
import { svg } from './dom';

const LANES = 5;

/** Measuring a row that is far from the screen would lay its section out, so the section stands for it. */
function measure(cell: Element | undefined): { box: DOMRect; isExact: boolean } | undefined {
  const isExact = cell?.checkVisibility({ contentVisibilityAuto: true }) ?? false;
  const box = (isExact ? cell : cell?.closest('section'))?.getBoundingClientRect();
  return box && { box, isExact };
}

/** Each move is an arrow in its column's margin. One that finds no free lane shows only when selected. */
export function drawArrows(
  sheet: Element,
  links: readonly Link[],
  cellOf: (place: Place) => Element | undefined,
  selected: Place | undefined,
): SVGElement[] {
  const origin = sheet.getBoundingClientRect();
  const spans = links.flatMap((link) => {
    const [from, to] = [measure(cellOf(link.from)), measure(cellOf(link.to))];
    if (!from || !to || !(from.isExact || to.isExact)) return [];
    const [start, end] = [from, to].map(({ box }) => box.top - origin.top + 10);
    const x = (from.isExact ? from : to).box.left - origin.left;
    return { link, x, start, end, top: Math.min(start, end), bottom: Math.max(start, end) };
  });
  spans.sort((first, second) => first.bottom - first.top - (second.bottom - second.top));

  const lanes = Array.from({ length: LANES }, (): typeof spans => []);
  return spans.flatMap((span) => {
    const { link, x, start, end, top, bottom } = span;
    const lane = lanes.findIndex((taken) => taken.every((other) => other.bottom < top || other.top > bottom));
    const isSelected = link.from === selected || link.to === selected;
    lanes[lane]?.push(span);
    if (lane < 0 && !isSelected) return [];
    const side = x + 21 - 4 * (lane < 0 ? LANES - 0.5 : lane);
    const bend = 4 * Math.sign(end - start);
    const d = `M${x + 32} ${start}H${side + 4}q-4 0 -4 ${bend}V${end - bend}q0 ${bend} 4 ${bend}H${x + 33}`;
    return svg('path', { d, class: isSelected ? 'move current' : 'move', 'marker-end': 'url(#row-head)' });
  });
}
