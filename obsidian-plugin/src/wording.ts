import { type Entity, type Kind, labelOf, type Severity, type Status } from "./protocol";

export const KIND_NAMES: Record<Kind, string> = {
  file_overlap: "Shared files",
  cycle: "Dependency cycle",
  orphan_dependency: "Missing dependency",
  stale_wip: "Stale work",
  duplicate_id: "Duplicate ID",
  duplicate_work: "Planned twice",
  requirement_overlap: "Shared requirement",
  supersession: "Replaced decision",
  context_conflict: "Contradicted context",
  file_drift: "File is gone",
  branch_contention: "Colliding branches",
  indirect_contention: "Connected code",
  team_overlap: "Team overlap",
  unreadable_note: "Unreadable note",
};

export const SEVERITY_NAMES: Record<Severity, string> = { critical: "Critical", warning: "Warning", info: "Info" };

export const STATUS_NAMES: Record<Status, string> = {
  open: "Open",
  in_progress: "In progress",
  blocked: "Blocked",
  done: "Done",
  dropped: "Dropped",
};

/** The sidecar's stages of indexing, by what each gives the user. */
const TIER_NAMES: Record<string, string | undefined> = {
  findings: "Notes",
  history: "Git history",
  branches: "Branches",
  text: "Passages",
  lexical: "Search",
  static: "Search by meaning",
  contextual: "Finer search by meaning",
  similarity: "Similar notes",
  duplicates: "Duplicates",
  code: "Code",
  "code words": "Code search",
  "code vectors": "Code search by meaning",
  references: "Mentions of code",
  contention: "Connected code",
  knowledge: "Concepts",
  extractor: "Concepts by a model",
  "code concepts": "Concepts in code",
  team: "Team",
};

export function tierName(name: string): string {
  return TIER_NAMES[name] ?? name;
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString()} ${count === 1 ? noun : plural}`;
}

/** "2 critical, 1 warning" */
export function tally(groups: Record<Severity, readonly unknown[]>): string {
  return [
    groups.critical.length > 0 && counted(groups.critical.length, "critical", "critical"),
    groups.warning.length > 0 && counted(groups.warning.length, "warning"),
    groups.info.length > 0 && counted(groups.info.length, "info", "info"),
  ]
    .filter(Boolean)
    .join(", ");
}

/** The id by which people know a piece of work. Empty where the sidecar had to make one up from the note's path. */
export function shortIdOf({ id, path }: Pick<Entity, "id" | "path">): string {
  const label = labelOf(id);
  // An id that several notes claim carries "@" and the place of its note.
  return path && label.startsWith(path.replace(/\.md$/i, "")) ? "" : label.replace(/(.)@.*/, "$1");
}

export function titleOf({ id, title }: Pick<Entity, "id" | "title">): string {
  return title || labelOf(id);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
