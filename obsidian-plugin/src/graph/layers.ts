import { normalizePath } from "obsidian";
import { type FindingStore, notesOf } from "../findings/store";
import { type OverlayReply, type Severity, type Status, worstOf } from "../protocol";
import type { SharedSettings } from "../settings/settings";
import type { Overlay } from "./graph-data";

export type Tone = Severity | Status;

/** A note that holds several tasks takes the first of their statuses in this order. */
export const STATUSES: readonly Status[] = ["in_progress", "blocked", "open", "done", "dropped"];

export function tonesOf(settings: SharedSettings, findings: FindingStore, graph?: OverlayReply): Map<string, Tone> {
  const tones = new Map<string, Tone>();
  if (settings.graphColor === "findings") {
    for (const [path, here] of findings.byNote.value) tones.set(path, worstOf(here) ?? "info");
  } else if (settings.graphColor === "status") {
    for (const status of STATUSES) {
      for (const { path } of graph?.work.filter((work) => work.status === status) ?? []) {
        const note = path && normalizePath(path);
        if (note && !tones.has(note)) tones.set(note, status);
      }
    }
  }
  return tones;
}

export function edgesOf(settings: SharedSettings, findings: FindingStore, graph?: OverlayReply): Overlay["edges"] {
  const { critical, warning } = findings.bySeverity.value;
  // A star joins a group of any size with a line for each member.
  const conflicts = (settings.conflictEdges ? [...critical, ...warning] : []).flatMap((finding) => {
    const [hub, ...others] = notesOf(finding);
    return hub === undefined ? [] : others.map((other) => [hub, other] as const);
  });
  return [
    ...conflicts,
    ...((settings.dependencyEdges && graph?.dependencies) || []),
    ...((settings.similarityEdges && graph?.similarities) || []),
  ].map(([from, to]) => [normalizePath(from), normalizePath(to)]);
}
