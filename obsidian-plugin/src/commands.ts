import type { Plugin } from "obsidian";
import type { Crosswire } from "./crosswire";
import { showFindings, showMap, showSidebar } from "./navigation";
import { attempt } from "./ui/actions";
import { showLog } from "./ui/log";
import { counted } from "./wording";
import { Notice } from "obsidian";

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
  add("open-map", "Open plan map", () => showMap(crosswire, openNote.value));
  add("reindex", "Rebuild the index", () => attempt(reindex));
  add("restart", "Restart the sidecar", () => sidecar.start());
  add("show-log", "Show the sidecar's log", () => showLog(crosswire));
}
