// Opening the plugin's views, and the places that they point to.
import { Keymap, normalizePath, type UserEvent, type WorkspaceLeaf } from "obsidian";
import type { Crosswire, SidebarTab } from "./crosswire";
import { type Filter, NO_FILTER } from "./findings/filter";
import { showExcerpt } from "./ui/excerpt";
import type { Place } from "./ui/outside-file";

export const SIDEBAR_VIEW = "crosswire-sidebar";
export const SIMILAR_VIEW = "crosswire-similar";
export const MAP_VIEW = "crosswire-map";

export async function showSideView({ app }: Crosswire, type: string): Promise<void> {
  takeFocus(await app.workspace.ensureSideLeaf(type, "right", { active: true, reveal: true }));
}

/** Obsidian takes the focus from the editor when a view becomes active, but gives it to nothing. */
function takeFocus({ view }: WorkspaceLeaf): void {
  view.containerEl.querySelector<HTMLElement>(".crosswire-view")?.focus();
}

export function showSidebar(crosswire: Crosswire, tab: SidebarTab): void {
  crosswire.sidebarTab.value = tab;
  void showSideView(crosswire, SIDEBAR_VIEW);
}

export function showFindings(crosswire: Crosswire, filter: Partial<Filter> = {}): void {
  crosswire.filter.value = { ...NO_FILTER, ...filter };
  showSidebar(crosswire, "findings");
}

export async function showMap({ app, mapCenter }: Crosswire, center: string | null): Promise<void> {
  mapCenter.value = center;
  const leaf = app.workspace.getLeavesOfType(MAP_VIEW)[0] ?? app.workspace.getLeaf("tab");
  await leaf.setViewState({ type: MAP_VIEW, active: true });
  await app.workspace.revealLeaf(leaf);
  takeFocus(leaf);
}

export function noteAt({ app }: Crosswire, { path, origin = "vault" }: Place) {
  const file = origin === "vault" ? app.vault.getFileByPath(normalizePath(path)) : null;
  return file?.extension === "md" ? file : null;
}

/** Opens a note at its line. What Obsidian cannot open, such as code or a note in `.kiro`, is shown as an excerpt. */
export async function openPlace(crosswire: Crosswire, place: Place, event: UserEvent): Promise<void> {
  const note = noteAt(crosswire, place);
  if (!note) return showExcerpt(crosswire, place);
  const leaf = crosswire.app.workspace.getLeaf(Keymap.isModEvent(event));
  await leaf.openFile(note, { active: true, eState: place.line ? { line: place.line - 1 } : undefined });
}
