const STEPS: Record<string, number | undefined> = { ArrowDown: 1, ArrowUp: -1 };

/** Lets the up and down arrows move between the links of a list, and into it from above. */
export function moveBetweenLinks(event: KeyboardEvent): void {
  const step = STEPS[event.key];
  if (!step) return;
  const links = Array.from((event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>("[role=link]"));
  const next = links[links.findIndex((link) => link === event.target) + step];
  if (!next) return;
  event.preventDefault();
  next.focus();
}
