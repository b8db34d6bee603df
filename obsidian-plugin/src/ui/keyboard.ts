const STEPS: Record<string, number | undefined> = { ArrowDown: 1, ArrowUp: -1 };

/** Lets the up and down arrows move between the links of a view, from wherever the focus is. */
export function moveBetweenLinks(event: KeyboardEvent): void {
  const step = STEPS[event.key];
  const target = event.target as HTMLElement;
  if (!step || event.defaultPrevented || target.matches("select")) return;
  const links = Array.from((event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>("[role=link]"));
  const next =
    step > 0 ? links.find((link) => comesBefore(target, link)) : links.findLast((link) => comesBefore(link, target));
  if (!next) return;
  event.preventDefault();
  next.focus();
}

function comesBefore(first: Node, second: Node): boolean {
  return (first.compareDocumentPosition(second) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
}
