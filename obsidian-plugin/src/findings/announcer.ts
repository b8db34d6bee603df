import { Notice, setIcon } from "obsidian";
import { type Finding, type FindingsChanged, isWorse, worstOf } from "../protocol";
import type { Settings } from "../settings/settings";
import { SEVERITY_ICONS } from "../ui/icons";
import { counted, KIND_NAMES, tally } from "../wording";
import { bySeverity } from "./store";

const SHOWN_FOR_MS = 10_000;

/** Keeps at most one notice up. News that comes while it shows joins it, so that a burst ends as one summary. */
export class Announcer {
  private readonly shown = new Map<string, Finding>();
  private notice: Notice | null = null;
  private timer: number | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly onClick: () => void,
  ) {}

  announce(news: readonly Finding[]): void {
    const level = this.settings.shared.value.noticeLevel;
    const loud = news.filter(({ severity }) => level !== "off" && !isWorse(level, severity));
    if (loud.length === 0) return;
    for (const finding of loud) this.shown.set(finding.id, finding);
    this.draw();
    this.hideLater();
  }

  /** Takes back what is no longer true, as when an autosave caught a half-typed line. */
  retract({ removed }: FindingsChanged): void {
    if (removed.filter((id) => this.shown.delete(id)).length === 0) return;
    if (this.shown.size === 0) this.hide();
    else this.draw();
  }

  hide(): void {
    window.clearTimeout(this.timer);
    this.notice?.hide();
    this.notice = null;
    this.shown.clear();
  }

  /** Like Obsidian's own notices, it stays while the pointer is on it. */
  private hideLater(): void {
    window.clearTimeout(this.timer);
    const due = () => (this.notice?.containerEl.matches(":hover") ? this.hideLater() : this.hide());
    this.timer = window.setTimeout(due, SHOWN_FOR_MS);
  }

  private draw(): void {
    const content = describe([...this.shown.values()]);
    if (this.notice) {
      this.notice.setMessage(content);
      return;
    }
    this.notice = new Notice(content, 0);
    this.notice.containerEl.addEventListener("click", () => {
      this.hide();
      this.onClick();
    });
  }
}

function describe(findings: Finding[]): DocumentFragment {
  const severity = worstOf(findings) ?? "info";
  const only = findings.length === 1 ? findings[0] : undefined;
  return createFragment((fragment) => {
    const notice = fragment.createDiv({ cls: `crosswire crosswire-notice is-${severity}`, attr: { role: "alert" } });
    const title = notice.createDiv("crosswire-notice-title");
    setIcon(title.createSpan("crosswire-icon"), SEVERITY_ICONS[severity]);
    title.appendText(only ? KIND_NAMES[only.kind] : counted(findings.length, "new finding"));
    notice.createDiv({ cls: "crosswire-notice-message", text: only?.message ?? tally(bySeverity(findings)) });
    notice.createDiv({ cls: "crosswire-notice-hint", text: "Click to review in Crosswire" });
  });
}
