import { Keymap, MarkdownView, Notice, Platform, SuggestModal } from "obsidian";
import type { Crosswire } from "../crosswire";
import { noteAt, openPlace } from "../navigation";
import type { Hit } from "../protocol";
import { mount, openUntilUnload } from "../ui/mount";
import { messageOf } from "../wording";
import { HitSummary } from "./hit";

const TOP_K = 20;
const HINT = 'Narrow a search with "a phrase", -word, tag:, path:, status: or type:';

export function showSearch(crosswire: Crosswire): void {
  openUntilUnload(crosswire, new SearchPalette(crosswire));
}

class SearchPalette extends SuggestModal<Hit> {
  private wantedQuery = "";
  private searching: Promise<Hit[]> | null = null;
  private readonly rowsDrawn: (() => void)[] = [];

  constructor(private readonly crosswire: Crosswire) {
    super(crosswire.app);
    this.modalEl.addClass("crosswire");
    this.setPlaceholder("Search by ID, words or meaning, or ask what blocks a task");
    this.setInstructions([
      { command: "↑↓", purpose: "to navigate" },
      { command: "↵", purpose: "to open" },
      { command: Platform.isMacOS ? "⌘ ↵" : "ctrl ↵", purpose: "to open in new tab" },
      { command: Platform.isMacOS ? "⌥ ↵" : "alt ↵", purpose: "to insert a link" },
      { command: "esc", purpose: "to dismiss" },
    ]);
    for (const modifier of ["Mod", "Alt"] as const) {
      this.scope.register([modifier], "Enter", (event) => {
        this.selectActiveSuggestion(event);
        return false;
      });
    }
  }

  /** Every call gets the hits for the newest text, so a slow answer can never replace a later one. */
  override getSuggestions(query: string): Promise<Hit[]> {
    this.wantedQuery = query.trimStart();
    return (this.searching ??= this.searchUntilCurrent().finally(() => (this.searching = null)));
  }

  override renderSuggestion(hit: Hit, element: HTMLElement): void {
    this.rowsDrawn.push(mount(this.crosswire, element.createDiv("crosswire-hit"), () => <HitSummary hit={hit} />));
  }

  override onChooseSuggestion(shown: Hit, event: MouseEvent | KeyboardEvent): void {
    // Enter can outrun the answer to the last letters typed.
    const pending = event.type === "keydown" ? this.searching : null;
    if (pending) void pending.then(([best]) => best && this.useHit(best, event));
    else this.useHit(shown, event);
  }

  override onClose(): void {
    super.onClose();
    this.dropRows();
  }

  private async searchUntilCurrent(): Promise<Hit[]> {
    let query: string;
    let hits: Hit[];
    do {
      query = this.wantedQuery;
      hits = await this.hitsFor(query);
    } while (query !== this.wantedQuery);
    this.dropRows();
    return hits;
  }

  private async hitsFor(query: string): Promise<Hit[]> {
    try {
      this.emptyStateText = query ? "No notes match." : HINT;
      return query ? (await this.crosswire.sidecar.call("search", { query, top_k: TOP_K })).hits : [];
    } catch (error) {
      this.emptyStateText = messageOf(error);
      return [];
    }
  }

  private useHit(hit: Hit, event: MouseEvent | KeyboardEvent): void {
    if (Keymap.isModEvent(event) || !event.altKey) return void openPlace(this.crosswire, hit, event);
    const active = this.app.workspace.activeEditor;
    // A note in Reading view still has an editor, out of sight.
    const reading = active instanceof MarkdownView && active.getMode() === "preview";
    const { editor, file } = active ?? {};
    const note = noteAt(this.crosswire, hit);
    if (!editor || reading) new Notice("To insert a link, edit a note first.");
    else editor.replaceSelection(note ? this.app.fileManager.generateMarkdownLink(note, file?.path ?? "") : hit.path);
  }

  private dropRows(): void {
    for (const unmount of this.rowsDrawn.splice(0)) unmount();
  }
}
