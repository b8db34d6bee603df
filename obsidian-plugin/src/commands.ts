import { Notice, type Plugin } from "obsidian";
import { showAsk } from "./ask/ask";
import type { Crosswire } from "./crosswire";
import { showFindings, showMap, showSidebar, showSideView, SIMILAR_VIEW } from "./navigation";
import { showSearch } from "./search/palette";
import { attempt } from "./ui/actions";
import { showLog } from "./ui/log";
import { counted } from "./wording";

export function addCommands(plugin: Plugin, crosswire: Crosswire): void {
  const { sidecar, openNote } = crosswire;
  const add = (id: string, name: string, callback: () => unknown) => plugin.addCommand({ id, name, callback });

  async function reindex() {
    const progress = new Notice("Rebuilding the index…", 0);
    const { notes } = await sidecar.call("reindex", { force: true }).finally(() => progress.hide());
    new Notice(`Crosswire read ${counted(notes, "note")}.`);
  }

  add("show-findings", "Show findings", () => showFindings(crosswire));
  add("show-note-findings", "Show findings in the open note", () => showFindings(crosswire, { openNoteOnly: true }));
  add("show-next", "Show what is next up", () => showSidebar(crosswire, "next"));
  add("show-task", "Show the open task's files", () => showSidebar(crosswire, "task"));
  add("show-similar", "Show similar notes", () => showSideView(crosswire, SIMILAR_VIEW));
  add("search", "Search", () => showSearch(crosswire));
  add("ask", "Ask", () => showAsk(crosswire));
  add("open-map", "Open plan map", () => showMap(crosswire, openNote.value));
  add("reindex", "Rebuild the index", () => attempt(reindex));
  add("restart", "Restart the sidecar", () => sidecar.start());
  add("show-log", "Show the sidecar's log", () => showLog(crosswire));
}
