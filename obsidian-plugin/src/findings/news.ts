import { type App, debounce } from "obsidian";
import { type Finding, type FindingsChanged, type HealthReply, isWorse, type Severity } from "../protocol";

type Known = [severity: Severity, subjects: number];

const STORAGE_KEY = "crosswire-announced";

/** Tells which findings this device has not heard of. It remembers across restarts of the app and the sidecar. */
export class News {
  private readonly known: Map<string, Known>;
  private readonly saveSoon = debounce(() => this.save(), 1_000, false);

  constructor(private readonly app: App) {
    const stored: unknown = app.loadLocalStorage(STORAGE_KEY);
    this.known = new Map(Array.isArray(stored) ? (stored as [string, Known][]) : []);
  }

  inSnapshot({ findings, incomplete }: HealthReply): Finding[] {
    const news = findings.filter((finding) => this.isNews(finding));
    // A rule that has yet to finish will bring its old findings back.
    if (incomplete.length === 0) this.known.clear();
    this.remember(findings);
    return news;
  }

  inChange({ added, removed, fresh }: FindingsChanged): Finding[] {
    const candidates = new Set(fresh);
    const news = added.filter((finding) => candidates.has(finding.id) && this.isNews(finding));
    for (const id of removed) this.known.delete(id);
    this.remember(added);
    return news;
  }

  save(): void {
    this.saveSoon.cancel();
    this.app.saveLocalStorage(STORAGE_KEY, [...this.known]);
  }

  private isNews({ id, severity, subjects }: Finding): boolean {
    const known = this.known.get(id);
    return severity !== "info" && (!known || isWorse(severity, known[0]) || subjects.length > known[1]);
  }

  private remember(findings: readonly Finding[]): void {
    for (const { id, severity, subjects } of findings) {
      if (severity === "info") this.known.delete(id);
      else this.known.set(id, [severity, subjects.length]);
    }
    this.saveSoon();
  }
}
