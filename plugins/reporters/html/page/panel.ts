import { button, element } from './dom';

const NARROWEST = 140;
const KEY_STEP = 24;

/** The edge of a side panel. Dragging it sets the panel's width, and its button closes and opens it. */
export function panelEdge(side: 'left' | 'right'): HTMLElement {
  const { style, classList } = document.body;
  const toggle = button('', () => classList.toggle(`${side}-closed`));
  const edge = element('div', `panel-edge ${side}`, toggle);
  const resize = (x: number) => {
    const width = Math.min(side === 'left' ? x : innerWidth - x, 0.45 * innerWidth);
    classList.toggle(`${side}-closed`, width < NARROWEST / 2);
    if (width >= NARROWEST / 2) style.setProperty(`--${side}-width`, `${Math.max(width, NARROWEST)}px`);
  };
  toggle.title = `Close or open the ${side} panel`;
  toggle.addEventListener('keydown', ({ key }) => {
    const { left, width } = edge.getBoundingClientRect();
    if (key === 'ArrowLeft' || key === 'ArrowRight')
      resize(left + width / 2 + (key === 'ArrowLeft' ? -KEY_STEP : KEY_STEP));
  });
  edge.addEventListener('pointerdown', (event) => {
    if (event.target !== edge) return;
    event.preventDefault();
    edge.setPointerCapture(event.pointerId);
  });
  edge.addEventListener(
    'pointermove',
    ({ pointerId, clientX }) => edge.hasPointerCapture(pointerId) && resize(clientX),
  );
  return edge;
}
