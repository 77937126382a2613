/** Strings become text nodes, so nothing here can turn a name into markup. */
export type Child = Node | string | false | undefined | readonly Child[];

export function fill<Parent extends ParentNode>(parent: Parent, ...children: Child[]): Parent {
  const add = (child: Child) => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child) parent.append(child as Node | string);
  };
  parent.replaceChildren();
  children.forEach(add);
  return parent;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const created = fill(document.createElement(tag), children);
  if (className) created.className = className;
  return created;
}

export function button(className: string, action: () => void, ...children: Child[]): HTMLButtonElement {
  const created = element('button', className, children);
  created.addEventListener('click', (event) => {
    event.stopPropagation();
    action();
  });
  return created;
}

export function toggle(label: string, isOn: boolean, change: (isOn: boolean) => void): HTMLElement {
  const box = Object.assign(element('input', ''), { type: 'checkbox', checked: isOn });
  box.addEventListener('change', () => change(box.checked));
  return element('label', 'toggle', box, label);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | number>,
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  const created = fill(document.createElementNS('http://www.w3.org/2000/svg', tag), children);
  for (const [name, value] of Object.entries(attributes)) created.setAttribute(name, String(value));
  return created;
}

export function arrowhead(id: string): SVGElement {
  const size = { markerWidth: 7, markerHeight: 7, markerUnits: 'userSpaceOnUse' };
  const marker = { id, viewBox: '0 0 10 10', refX: 9, refY: 5, orient: 'auto', ...size };
  return svg('marker', marker, svg('path', { d: 'M0 0L10 5L0 10z', class: id }));
}

export function formatFrequency(frequency: number): string {
  const isPlain = frequency === 0 || (frequency >= 0.001 && frequency < 1e6);
  return `×${isPlain ? Number(frequency.toPrecision(3)) : frequency.toExponential(1)}`;
}

export function formatShare(probability: number): string {
  if (probability > 0 && probability < 0.001) return '<0.1%';
  if (probability > 0.999 && probability < 1) return '>99.9%';
  return `${Number((probability * 100).toFixed(1))}%`;
}
