import type { Text } from "@codemirror/state";
import { normalizePath } from "obsidian";
import type { Finding, Subject } from "../protocol";

/** The findings behind each line of a note, by line number. */
export type Marks = Map<number, Finding[]>;

const SEARCH_DISTANCE = 100;
const COMPARED_LENGTH = 80;
const MAX_FRONT_MATTER_LINES = 2_000;

export function marksIn(doc: Text, path: string, findings: readonly Finding[]): Marks {
  const marks: Marks = new Map();
  for (const finding of findings) {
    const here = finding.subjects.filter(
      (subject) => subject.origin === "vault" && normalizePath(subject.path) === path,
    );
    for (const line of new Set(here.flatMap((subject) => lineOf(doc, subject, finding) ?? []))) {
      marks.set(line, [...(marks.get(line) ?? []), finding]);
    }
  }
  return marks;
}

/** A finding speaks of the saved file. Unsaved edits may have moved its line, or already changed it. */
function lineOf(doc: Text, { line, evidence, title }: Subject, { kind }: Finding): number | null {
  // A duplicate's evidence sums up the note, and need not be any one line of it.
  return nearest(doc, line, evidence) ?? (kind === "duplicate_work" ? nearest(doc, line, title) : null);
}

function nearest(doc: Text, line: number, text: string): number | null {
  const expected = text.replace(/…$/, "").slice(0, COMPARED_LENGTH).trim();
  // Each cell of a table in Live Preview is an editor of its own, whose one line is not the note's first.
  if (!expected && doc.lines === 1) return null;
  const matches = (number: number) => number >= 1 && number <= doc.lines && doc.line(number).text.includes(expected);
  for (let distance = 0; distance <= (expected ? SEARCH_DISTANCE : 0); distance++) {
    const found = [line + distance, line - distance].find(matches);
    if (found) return found;
  }
  return null;
}

/** The number of the line that closes the front matter, or 0. */
export function frontMatterEnd(doc: Text): number {
  const isFence = (number: number) => doc.line(number).text.trimEnd() === "---";
  if (!isFence(1)) return 0;
  for (let number = 2; number <= Math.min(doc.lines, MAX_FRONT_MATTER_LINES); number++) {
    if (isFence(number)) return number;
  }
  return 0;
}
