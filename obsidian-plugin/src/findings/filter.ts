import type { Finding, Kind, Severity } from "../protocol";
import { notesOf } from "./store";

export interface Filter {
  severity: Severity | null;
  kind: Kind | null;
  plan: string | null;
  openNoteOnly: boolean;
  dismissed: boolean;
}

export const NO_FILTER: Filter = { severity: null, kind: null, plan: null, openNoteOnly: false, dismissed: false };

/** Every test but severity's, so that each severity's button can count what it would show. */
export function narrowed(findings: readonly Finding[], filter: Filter, openNote: string | null): Finding[] {
  return findings.filter(
    (finding) =>
      (filter.kind === null || finding.kind === filter.kind) &&
      (filter.plan === null || finding.subjects.some((subject) => subject.plan === filter.plan)) &&
      (!filter.openNoteOnly || notesOf(finding).some((path) => path === openNote)),
  );
}

export function plansOf(findings: readonly Finding[]): string[] {
  return [...new Set(findings.flatMap(({ subjects }) => subjects.flatMap(({ plan }) => plan ?? [])))].sort();
}
