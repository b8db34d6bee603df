import { computed, signal } from "@preact/signals";
import { normalizePath } from "obsidian";
import { groupedBy } from "../grouping";
import type { Finding, FindingsChanged, Severity } from "../protocol";

export function bySeverity(findings: readonly Finding[]): Record<Severity, Finding[]> {
  const groups: Record<Severity, Finding[]> = { critical: [], warning: [], info: [] };
  for (const finding of findings) groups[finding.severity].push(finding);
  return groups;
}

function ownSubjects(finding: Finding) {
  return finding.subjects.filter((subject) => subject.origin !== "team");
}

/** The paths of the vault's notes behind a finding. */
export function notesOf(finding: Finding): string[] {
  return finding.subjects.filter((subject) => subject.origin === "vault").map((subject) => subject.path);
}

/** The sidecar's findings, newest first. */
export class FindingStore {
  readonly all = signal<readonly Finding[]>([]);
  readonly bySeverity = computed(() => bySeverity(this.all.value));
  /** Keyed by Obsidian's path. */
  readonly byNote = computed(() => groupedBy(this.all.value, (finding) => notesOf(finding).map(normalizePath)));
  /** Keyed by the id of a subject or a file. */
  readonly byEntity = computed(() =>
    groupedBy(this.all.value, (finding) => [
      ...ownSubjects(finding).map((subject) => subject.id),
      ...finding.files.map((file) => `file:${file}`),
    ]),
  );

  apply({ added, removed }: FindingsChanged): void {
    const gone = new Set(removed);
    const unplaced = new Map(added.map((finding) => [finding.id, finding]));
    const kept = this.all.value
      .filter(({ id }) => !gone.has(id))
      .map((finding) => {
        const replacement = unplaced.get(finding.id);
        unplaced.delete(finding.id);
        return replacement ?? finding;
      });
    this.all.value = [...unplaced.values(), ...kept];
  }
}
