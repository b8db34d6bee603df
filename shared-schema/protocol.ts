// Generated from protocol.schema.json by `npm run schema`.

export interface Protocol {
  version: 1;
  endpoint: Endpoint;
  methods: Methods;
  pushes: Pushes;
}
/**
 * The first line that `crosswire serve` prints. `attached` says that another process already serves the vault.
 */
export interface Endpoint {
  url: string;
  token: string;
  pid: number;
  version: string;
  attached: boolean;
}
export interface Methods {
  /**
   * Answer a list or relation question from the notes, with its sources.
   */
  ask: {
    params: AskParams;
    reply: AskReply;
  };
  /**
   * Take a lease on a task, or renew it as the same holder.
   */
  claim: {
    params: ClaimParams;
    reply: ClaimReply;
  };
  /**
   * Say which other unfinished tasks claim some files.
   */
  claims: {
    params: ClaimsParams;
    reply: ClaimsReply;
  };
  /**
   * Group files that belong together.
   */
  communities: {
    params: RankingParams;
    reply: CommunitiesReply;
  };
  /**
   * Resolve what a plan or task inherits.
   */
  context: {
    params: ContextParams;
    reply: ContextReply;
  };
  /**
   * Run a read-only Cypher query on the team's graph server.
   */
  cypher: {
    params: CypherParams;
    reply: CypherReply;
  };
  /**
   * Hide a finding until it gets worse, or show it again.
   */
  dismiss: {
    params: DismissParams;
    reply: DismissReply;
  };
  /**
   * List likely and confirmed duplicates.
   */
  duplicates: {
    params: DuplicatesParams;
    reply: PairList;
  };
  /**
   * Describe one entity, its neighbours and its findings.
   */
  entity: {
    params: EntityParams;
    reply: EntityReply;
  };
  /**
   * Give the whole graph, or one plan's part.
   */
  export: {
    params: ExportParams;
    reply: ExportReply;
  };
  /**
   * Give a task's files, what depends on them, and who else is there.
   */
  footprint: {
    params: FootprintParams;
    reply: FootprintReply;
  };
  /**
   * List the findings, worst first. With `wait` off, answer at once and name unfinished rules under `incomplete`.
   */
  health: {
    params: HealthParams;
    reply: HealthReply;
  };
  /**
   * The first call of a connection. `repos` attaches code folders.
   */
  hello: {
    params: HelloParams;
    reply: HelloReply;
  };
  /**
   * Rank files by how much code and work rests on them.
   */
  hotspots: {
    params: RankingParams;
    reply: HotspotsReply;
  };
  /**
   * Show what code needs, what needs it, and the work that a change would affect.
   */
  impact: {
    params: ImpactParams;
    reply: ImpactReply;
  };
  /**
   * Forget what an optional extractor made of this vault.
   */
  "knowledge.drop": {
    params: DropParams;
    reply: DropReply;
  };
  /**
   * List the concepts and relations extracted.
   */
  "knowledge.facts": {
    params: FactsParams;
    reply: FactsReply;
  };
  /**
   * Give the passages that the chosen extractor has yet to read.
   */
  "knowledge.pending": {
    params: PendingParams;
    reply: PendingReply;
  };
  /**
   * Say what has been extracted, and by which extractor.
   */
  "knowledge.status": {
    params: NoParams;
    reply: KnowledgeStatusReply;
  };
  /**
   * Relate two entities without touching their notes, or undo that.
   */
  link: {
    params: LinkParams;
    reply: LinkReply;
  };
  /**
   * Rank the tasks that are ready, and claim the best if asked.
   */
  next: {
    params: NextParams;
    reply: NextReply;
  };
  /**
   * List dependencies that name nothing, dismissed or not.
   */
  orphans: {
    params: NoParams;
    reply: FindingList;
  };
  /**
   * Give what the overlays add to Obsidian's graph view.
   */
  overlay: {
    params: NoParams;
    reply: OverlayReply;
  };
  /**
   * Give the work around a note or plan, for drawing.
   */
  plan_map: {
    params: PlanMapParams;
    reply: PlanMapReply;
  };
  /**
   * Bring every tier up to date, vectors too.
   */
  reindex: {
    params: ReindexParams;
    reply: ReindexReply;
  };
  /**
   * Find the code and notes around some files or symbols.
   */
  related: {
    params: RelatedParams;
    reply: RelatedReply;
  };
  /**
   * Give up the lease on a task.
   */
  release: {
    params: ReleaseParams;
    reply: ReleaseReply;
  };
  /**
   * Compare the whole vault with the index, as after a gap in events.
   */
  rescan: {
    params: NoParams;
    reply: Applied;
  };
  /**
   * List alike pairs of work that have no verdict yet.
   */
  resolve: {
    params: ResolveParams;
    reply: PairList;
  };
  /**
   * Find notes by id, words, meaning or a question about the graph; or find code.
   */
  search: {
    params: SearchParams;
    reply: SearchReply;
  };
  /**
   * Find the notes that are most like a note or a text.
   */
  similar: {
    params: SimilarParams;
    reply: SimilarReply;
  };
  /**
   * List work in progress with no update for some days.
   */
  stale: {
    params: StaleParams;
    reply: FindingList;
  };
  /**
   * Count what the graph holds.
   */
  stats: {
    params: NoParams;
    reply: StatsReply;
  };
  /**
   * Say how far indexing is, and what is missing and why.
   */
  status: {
    params: NoParams;
    reply: StatusReply;
  };
  /**
   * Stop the sidecar.
   */
  stop: {
    params: NoParams;
    reply: Done;
  };
  /**
   * Mirror this vault to the team's graph server, compare, or remove it.
   */
  sync: {
    params: SyncParams;
    reply: SyncReply;
  };
  /**
   * Follow dependencies up or down, nearest first.
   */
  trace: {
    params: TraceParams;
    reply: TraceReply;
  };
  /**
   * Report notes or folders that changed.
   */
  "vault.events": {
    params: VaultEventsParams;
    reply: Applied;
  };
  /**
   * Say whether two items are the same work, or undo that.
   */
  verdict: {
    params: VerdictParams;
    reply: VerdictReply;
  };
}
/**
 * `entities` names what the question is about, where its wording leaves that open. `limit` bounds `items`.
 */
export interface AskParams {
  question: string;
  /**
   * @maxItems 8
   */
  entities?: string[];
  max_hops?: number;
  include_sources?: boolean;
  limit?: number;
}
/**
 * `answer` is one sentence to show above the rest. With no evidence, `kind` is `none` and `answer` says so.
 *
 * Each of `paths` leads from one concept to the other, as indexes into `relations`. `omitted` counts the items past
 * the limit.
 */
export interface AskReply {
  kind: "about" | "list" | "none" | "relation" | "shared";
  answer: string;
  entities: Concept[];
  relations: Statement[];
  paths: number[][];
  items: Item[];
  sources: Source[];
  omitted: number;
}
/**
 * Something that the notes speak of, with the place that best introduces it.
 */
export interface Concept {
  id: string;
  name: string;
  type: "concept" | "organisation" | "person" | "section";
  confidence: number;
  path: string;
  line: number;
}
/**
 * A relation between two concepts, by name. `wording` is the note's own verb, where it has one.
 */
export interface Statement {
  subject: string;
  predicate: "contains" | "defines" | "mentions" | "part_of" | "relates_to";
  object: string;
  confidence: number;
  path: string;
  line: number;
  quote: string;
  wording: string;
  extractor: string;
}
/**
 * A member of a list, or a concept that is shared. `group` is the label that it stands under.
 */
export interface Item {
  text: string;
  path: string;
  line: number;
  group: string;
}
/**
 * A place that the answer rests on.
 */
export interface Source {
  path: string;
  line: number;
  quote: string;
}
export interface ClaimParams {
  id: string;
  holder?: string | null;
  minutes?: number;
}
/**
 * `contended` has the claims of other tasks in progress on its files, `waits_for` its open dependencies.
 */
export interface ClaimReply {
  lease: Lease;
  contended: FileClaim[];
  waits_for: Node[];
}
/**
 * A claim on a task, kept outside the notes. Until it expires the task counts as in progress.
 */
export interface Lease {
  task: string;
  holder: string;
  expires: string;
}
/**
 * `claimed` is the file, folder or glob in the task's note that covers `file`; `path` and `line` say where.
 */
export interface FileClaim {
  file: string;
  claimed: string;
  task: Node;
  path: string;
  line: number;
  lease: Lease | null;
}
/**
 * An entity of the graph. `status` is set for work and decisions; `status_word` is the note's own word for it.
 */
export interface Node {
  id: string;
  type:
    | "chunk"
    | "class"
    | "concept"
    | "context"
    | "decision"
    | "feature"
    | "file"
    | "function"
    | "memory"
    | "module"
    | "note"
    | "plan"
    | "repository"
    | "requirement"
    | "tag"
    | "task";
  path: string | null;
  line: number | null;
  title: string;
  status: ("blocked" | "done" | "dropped" | "in_progress" | "open") | null;
  status_word: string;
}
export interface ClaimsParams {
  /**
   * @maxItems 10000
   */
  paths?: string[];
  task?: string | null;
}
export interface ClaimsReply {
  claims: FileClaim[];
}
export interface RankingParams {
  repository?: string | null;
  limit?: number;
  offset?: number;
}
export interface CommunitiesReply {
  communities: Community[];
  total: number;
  next_offset: number | null;
}
/**
 * Files that use each other more than they use the rest. `files` has the most central of its `size`.
 *
 * `cohesion` is the share of their dependencies that stay among them.
 */
export interface Community {
  name: string;
  size: number;
  cohesion: number;
  files: Node[];
  tasks: Node[];
}
export interface ContextParams {
  id: string;
}
/**
 * `chain` runs from the workspace down to the entity.
 */
export interface ContextReply {
  entity: Node;
  chain: Node[];
  values: ContextValue[];
  memories: Memory[];
  superseded_by: Node[];
}
/**
 * A value in force, where it is set, and the entity whose value it replaces.
 */
export interface ContextValue {
  key: string;
  value: string;
  source: string;
  path: string;
  line: number;
  replaces: string | null;
}
export interface Memory {
  path: string;
  text: string;
}
/**
 * `server` and `password` are as for `sync`. `timeout` is in seconds.
 */
export interface CypherParams {
  query: string;
  parameters?: {};
  server?: string | null;
  password?: string | null;
  limit?: number;
  timeout?: number;
}
/**
 * `truncated` says that there were more rows than the limit.
 */
export interface CypherReply {
  columns: string[];
  rows: unknown[][];
  truncated: boolean;
}
export interface DismissParams {
  finding: string;
  reason?: string;
  undo?: boolean;
}
export interface DismissReply {
  finding: string;
  dismissed: boolean;
}
/**
 * `rejected` lists the rejected pairs instead.
 */
export interface DuplicatesParams {
  threshold?: number;
  rejected?: boolean;
  limit?: number;
}
/**
 * Most alike first. `omitted` counts the pairs past the limit.
 */
export interface PairList {
  pairs: Pair[];
  omitted: number;
  warnings: string[];
}
/**
 * Two plans, features or tasks that are alike.
 */
export interface Pair {
  first: Node;
  second: Node;
  score: number;
  parts: ScoreParts;
  verdict: ("confirmed" | "rejected") | null;
}
/**
 * What a similarity is made of, each from 0 to 1: alike titles, shared rare words, meaning (null without vectors),
 * and shared files, links and tags.
 */
export interface ScoreParts {
  exact: number;
  lexical: number;
  semantic: number | null;
  structural: number;
}
export interface EntityParams {
  id: string;
  limit?: number;
}
/**
 * `omitted` counts the neighbours past the limit.
 */
export interface EntityReply {
  entity: Node;
  outgoing: Neighbour[];
  incoming: Neighbour[];
  omitted: number;
  findings: Finding[];
}
export interface Neighbour {
  edge: Edge;
  node: Node;
}
/**
 * A relation between two entities, with the file and line that state it.
 */
export interface Edge {
  source: string;
  type:
    | "CALLS"
    | "CONTAINS"
    | "DEFINES"
    | "DEPENDS_ON"
    | "EXTENDS"
    | "HAS_CHUNK"
    | "IMPLEMENTS"
    | "IMPORTS"
    | "INHERITS_FROM"
    | "LINKS_TO"
    | "MENTIONS"
    | "MODIFIES"
    | "OVERRIDES"
    | "REFERENCES"
    | "RELATED_TO"
    | "REMEMBERS"
    | "SIMILAR_TO"
    | "SUPERSEDES"
    | "TAGGED_WITH";
  target: string;
  confidence: number;
  path: string | null;
  line: number | null;
}
export interface Finding {
  id: string;
  kind:
    | "branch_contention"
    | "context_conflict"
    | "cycle"
    | "duplicate_id"
    | "duplicate_work"
    | "file_drift"
    | "file_overlap"
    | "indirect_contention"
    | "orphan_dependency"
    | "requirement_overlap"
    | "stale_wip"
    | "supersession"
    | "team_overlap"
    | "unreadable_note";
  severity: "critical" | "info" | "warning";
  message: string;
  suggestion: string;
  subjects: Subject[];
  files: string[];
}
/**
 * One place behind a finding. `path` is in the vault, or in the repository when `origin` says so.
 */
export interface Subject {
  id: string;
  path: string;
  line: number;
  title: string;
  status: ("blocked" | "done" | "dropped" | "in_progress" | "open") | null;
  plan: string | null;
  evidence: string;
  origin: "repository" | "team" | "vault";
}
export interface ExportParams {
  format?: "graphml" | "json" | "mermaid";
  plan?: string | null;
}
/**
 * For `graphml` and `mermaid` the document is in `text`, and the lists are empty.
 */
export interface ExportReply {
  nodes: Node[];
  edges: Edge[];
  text: string | null;
}
/**
 * `id` is a task, a plan or a note's path. `limit` caps the files; each lists at most ten dependents.
 */
export interface FootprintParams {
  id: string;
  limit?: number;
}
/**
 * `work` is empty for a note that holds none. `repository` is the folder that paths are relative to, if any.
 *
 * This never waits for the code graph: while `complete` is false, dependents may be missing.
 */
export interface FootprintReply {
  work: Node[];
  files: FootprintFile[];
  omitted: number;
  repository: string | null;
  complete: boolean;
}
/**
 * A file of the task. `claim` is the file, folder or glob as the note has it at `line`.
 *
 * `location` is its absolute path, or null if it is not there (yet). `others` are the other unfinished tasks that
 * claim it. Dependents that other tasks claim come first.
 */
export interface FootprintFile {
  file: Node;
  claim: string;
  line: number;
  location: string | null;
  others: Node[];
  dependents: Dependent[];
  dependent_count: number;
}
/**
 * A file that imports or calls another, the line on which it does, and the other unfinished tasks that claim it.
 */
export interface Dependent {
  file: Node;
  line: number | null;
  tasks: Node[];
}
/**
 * `team` first asks the team's graph server; `server` and `password` are as for `sync`.
 */
export interface HealthParams {
  plan?: string | null;
  severity?: ("critical" | "info" | "warning") | null;
  as_of?: string | null;
  team?: boolean;
  server?: string | null;
  password?: string | null;
  wait?: boolean;
}
/**
 * `dismissed` holds what a dismissal keeps out of `findings`; `tasks` counts the work that was read.
 */
export interface HealthReply {
  findings: Finding[];
  dismissed: Finding[];
  incomplete: Incomplete[];
  warnings: string[];
  notes: number;
  tasks: number;
}
/**
 * A rule that has not run to the end, and why.
 */
export interface Incomplete {
  kind:
    | "branch_contention"
    | "context_conflict"
    | "cycle"
    | "duplicate_id"
    | "duplicate_work"
    | "file_drift"
    | "file_overlap"
    | "indirect_contention"
    | "orphan_dependency"
    | "requirement_overlap"
    | "stale_wip"
    | "supersession"
    | "team_overlap"
    | "unreadable_note";
  reason: string;
}
export interface HelloParams {
  token: string;
  protocol: number;
  repos?: string[];
  pushes?: boolean;
}
export interface HelloReply {
  protocol: number;
  version: string;
  vault: string;
}
export interface HotspotsReply {
  hotspots: Hotspot[];
  next_offset: number | null;
}
/**
 * `centrality` is the file's PageRank as a share of the highest; `score` also counts its unfinished `tasks`.
 */
export interface Hotspot {
  file: Node;
  score: number;
  centrality: number;
  dependents: number;
  tasks: Node[];
}
/**
 * `target` is a file, a folder, a symbol, or a task or plan, which stands for its files.
 *
 * `team` also asks the team's graph server; `server` and `password` are as for `sync`.
 */
export interface ImpactParams {
  target: string;
  depth?: number;
  repository?: string | null;
  limit?: number;
  offset?: number;
  team?: boolean;
  server?: string | null;
  password?: string | null;
}
/**
 * `score` runs from 0 (nothing depends on it) to 1. The lists are paged together, nearest first.
 *
 * `team` has the files reached in repositories that only teammates have, and those that their tasks will change.
 */
export interface ImpactReply {
  target: Node;
  score: number;
  dependencies: Reach[];
  dependents: Reach[];
  dependency_count: Extent;
  dependent_count: Extent;
  affected: AffectedWork[];
  next_offset: number | null;
  definition: Definition | null;
  team: TeamReach[];
}
/**
 * Code that is `depth` steps away (1 is direct). `edge` is the last of those steps.
 */
export interface Reach {
  node: Node;
  depth: number;
  edge: Edge;
}
/**
 * With `capped`, the walk stopped early and there are more.
 */
export interface Extent {
  direct: number;
  transitive: number;
  capped: boolean;
}
/**
 * An unfinished task, and those of its files that are the target (`depth` 0) or depend on it.
 */
export interface AffectedWork {
  task: Node;
  plan: Node | null;
  files: string[];
  depth: number;
}
export interface Definition {
  kind: string;
  signature: string;
  line: number;
  end_line: number;
  doc: string;
}
/**
 * A file that a change reaches in `depth` imports (0 is the changed file), with other vaults' work on it.
 *
 * `repository` is its remote, as `host/owner/name`.
 */
export interface TeamReach {
  repository: string;
  path: string;
  depth: number;
  tasks: Subject[];
}
/**
 * An extractor as `knowledge.status` names it, or a provider for all of its models.
 */
export interface DropParams {
  extractor: string;
  only_failed?: boolean;
}
export interface DropReply {
  passages: number;
}
/**
 * `path` is a note or a folder.
 */
export interface FactsParams {
  extractor?: string | null;
  path?: string | null;
  limit?: number;
  offset?: number;
}
/**
 * `limit` and `offset` apply to each list, and `next_offset` is set when either goes on.
 */
export interface FactsReply {
  entities: Concept[];
  relations: Statement[];
  next_offset: number | null;
}
/**
 * `after` is the digest of the last passage of the page before.
 */
export interface PendingParams {
  after?: string;
  limit?: number;
}
export interface PendingReply {
  passages: PendingPassage[];
}
export interface PendingPassage {
  digest: string;
  text: string;
}
export interface NoParams {}
/**
 * `pending` counts the passages that the chosen extractor has yet to read.
 */
export interface KnowledgeStatusReply {
  extractor: string;
  passages: number;
  pending: number;
  concepts: number;
  relations: number;
  lists: number;
  kept: ExtractorStatus[];
  detail: string;
}
/**
 * `passages` counts those that it has read; `failed`, those of them for which its reply was unusable.
 */
export interface ExtractorStatus {
  name: string;
  active: boolean;
  passages: number;
  failed: number;
  cost: number;
}
export interface LinkParams {
  source: string;
  target: string;
  type?: "DEPENDS_ON" | "RELATED_TO" | "SUPERSEDES";
  undo?: boolean;
}
export interface LinkReply {
  edge: Edge;
  linked: boolean;
}
export interface NextParams {
  plan?: string | null;
  limit?: number;
  parallel?: number | null;
  claim?: boolean;
  holder?: string | null;
  minutes?: number;
}
/**
 * `ready` counts all tasks that could start; `waiting`, those that wait for another.
 */
export interface NextReply {
  tasks: Candidate[];
  ready: number;
  waiting: number;
}
export interface Candidate {
  task: Node;
  score: number;
  reasons: string[];
  files: string[];
  lease: Lease | null;
}
export interface FindingList {
  findings: Finding[];
}
/**
 * The graph in terms of notes: the work that each holds, and pairs of paths.
 */
export interface OverlayReply {
  work: Node[];
  dependencies: [string, string][];
  similarities: [string, string][];
}
/**
 * `around` is an id or a note's path. Without it the map starts from the work in progress.
 */
export interface PlanMapParams {
  around?: string | null;
  limit?: number;
  finished?: boolean;
}
/**
 * Work, the files that several items share, and `DEPENDS_ON`, `CONTAINS` and `MODIFIES` edges between them.
 *
 * `critical_path` is the longest chain of unfinished work, first to last; `omitted` counts work past the limit.
 */
export interface PlanMapReply {
  focus: string[];
  nodes: Node[];
  edges: Edge[];
  critical_path: string[];
  omitted: number;
}
export interface ReindexParams {
  plan?: string | null;
  file?: string | null;
  force?: boolean;
}
export interface ReindexReply {
  read: number;
  notes: number;
  tiers: TierStatus[];
}
/**
 * One stage of indexing. `detail` says what it is doing, or what it lacks and why.
 */
export interface TierStatus {
  name: string;
  state: "downloading" | "off" | "ready" | "unavailable" | "working";
  done: number;
  total: number;
  detail: string;
}
/**
 * Without `relations`, all of them.
 */
export interface RelatedParams {
  /**
   * @minItems 1
   * @maxItems 100
   */
  seeds: [string, ...string[]];
  relations?: ("callees" | "callers" | "documentation" | "importers" | "imports" | "siblings")[];
  depth?: number;
  repository?: string | null;
  limit?: number;
  offset?: number;
}
export interface RelatedReply {
  seeds: Node[];
  related: Relative[];
  next_offset: number | null;
}
/**
 * `relevance` runs from 0 to 1; `reason` is a phrase such as “calls parse”.
 */
export interface Relative {
  node: Node;
  relation: "callees" | "callers" | "documentation" | "importers" | "imports" | "siblings";
  relevance: number;
  reason: string;
  seed: string;
  depth: number;
}
export interface ReleaseParams {
  id: string;
  holder?: string | null;
}
export interface ReleaseReply {
  task: string;
  released: boolean;
}
/**
 * How many files turned out to differ from the index.
 */
export interface Applied {
  changed: number;
}
export interface ResolveParams {
  threshold?: number;
  limit?: number;
}
/**
 * `expand` gives every matching passage rather than each note's best. `threshold` drops lower scores.
 */
export interface SearchParams {
  query: string;
  top_k?: number;
  strategy?: "graph" | "hybrid" | "lexical" | "semantic";
  expand?: boolean;
  threshold?: number;
  type?: "code" | "notes";
  /**
   * @maxItems 32
   */
  with?: (
    | "CALLS"
    | "CONTAINS"
    | "DEFINES"
    | "DEPENDS_ON"
    | "EXTENDS"
    | "HAS_CHUNK"
    | "IMPLEMENTS"
    | "IMPORTS"
    | "INHERITS_FROM"
    | "LINKS_TO"
    | "MENTIONS"
    | "MODIFIES"
    | "OVERRIDES"
    | "REFERENCES"
    | "RELATED_TO"
    | "REMEMBERS"
    | "SIMILAR_TO"
    | "SUPERSEDES"
    | "TAGGED_WITH"
  )[];
}
/**
 * `weights` has each retriever's share in the fusion, `corrections` the words that were searched for in place of
 * mistyped ones, and `warnings` what the answer lacks, such as a model.
 */
export interface SearchReply {
  route: "code" | "conceptual" | "default" | "exact" | "relational" | "status";
  hits: Hit[];
  weights: {
    [k: string]: number;
  };
  corrections: {
    [k: string]: string;
  };
  warnings: string[];
}
/**
 * `snippet` is plain text on one line. `matches` are its matched ranges, start to just past the end, counted in
 * UTF-16 code units as JavaScript counts. `score` runs from 0 to 1. `headings` are those above the passage, outermost
 * first. `reason` says why the graph gave the hit, and `ranks` has its rank, from 1, with each retriever that found
 * it. `related` is filled when the search is asked `with` relations.
 */
export interface Hit {
  id: string;
  path: string;
  line: number;
  title: string;
  snippet: string;
  score: number;
  matches: [number, number][];
  headings: string[];
  status: ("blocked" | "done" | "dropped" | "in_progress" | "open") | null;
  origin: "repository" | "vault";
  reason: string;
  ranks: {
    [k: string]: number;
  };
  related: Related[];
}
export interface Related {
  edge: Edge;
  node: Node;
}
/**
 * Give either `path`, which is a note's path or an id, or free `text`.
 */
export interface SimilarParams {
  path?: string | null;
  text?: string | null;
  top_k?: number;
  threshold?: number;
}
/**
 * `source` is the id of what was compared, for a verdict; null for free text.
 */
export interface SimilarReply {
  hits: SimilarHit[];
  source: string | null;
  warnings: string[];
}
/**
 * The snippet is from the passage that explains the likeness, with the shared words as its matches.
 */
export interface SimilarHit {
  id: string;
  path: string;
  line: number;
  title: string;
  snippet: string;
  score: number;
  matches: [number, number][];
  headings: string[];
  status: ("blocked" | "done" | "dropped" | "in_progress" | "open") | null;
  origin: "repository" | "vault";
  reason: string;
  ranks: {
    [k: string]: number;
  };
  related: Related[];
  parts: ScoreParts;
  verdict: ("confirmed" | "rejected") | null;
}
export interface StaleParams {
  days?: number | null;
  as_of?: string | null;
}
export interface StatsReply {
  notes: number;
  entities: {
    [k: string]: number;
  };
  relations: {
    [k: string]: number;
  };
  statuses: {
    [k: string]: number;
  };
  formats: {
    [k: string]: number;
  };
  findings: {
    [k: string]: number;
  };
  unknown_statuses: {
    [k: string]: number;
  };
}
/**
 * `state` is `indexing` until the findings from the notes are complete; later tiers report in `tiers`.
 */
export interface StatusReply {
  state: "indexing" | "ready";
  version: string;
  vault: string;
  repos: string[];
  sidecar: boolean;
  notes: number;
  tasks: number;
  tiers: TierStatus[];
  warnings: string[];
}
export interface Done {}
/**
 * `server` defaults to the one in the user's settings, else the one last synced with; `password` goes with it.
 *
 * `verify` compares and writes nothing. `remove` takes this vault out.
 */
export interface SyncParams {
  server?: string | null;
  password?: string | null;
  verify?: boolean;
  remove?: boolean;
}
/**
 * `nodes` and `edges` count this vault's part of the mirror, and `sent` the changes of this run.
 *
 * `server` never holds a password. `source` is what the team sees this vault as. `difference` is set by `verify`.
 */
export interface SyncReply {
  server: string;
  source: string;
  nodes: number;
  edges: number;
  sent: number;
  difference: Difference | null;
  warnings: string[];
}
/**
 * Nodes and edges that the server lacks, has in another form, or should not have. `examples` names the first.
 */
export interface Difference {
  missing: number;
  changed: number;
  extra: number;
  examples: string[];
}
/**
 * `up` follows what the entity needs; `down`, what needs it.
 */
export interface TraceParams {
  id: string;
  direction?: "both" | "down" | "up";
  depth?: number;
  relations?: (
    | "CALLS"
    | "CONTAINS"
    | "DEFINES"
    | "DEPENDS_ON"
    | "EXTENDS"
    | "HAS_CHUNK"
    | "IMPLEMENTS"
    | "IMPORTS"
    | "INHERITS_FROM"
    | "LINKS_TO"
    | "MENTIONS"
    | "MODIFIES"
    | "OVERRIDES"
    | "REFERENCES"
    | "RELATED_TO"
    | "REMEMBERS"
    | "SIMILAR_TO"
    | "SUPERSEDES"
    | "TAGGED_WITH"
  )[];
  repository?: string | null;
  limit?: number;
  offset?: number;
}
/**
 * `next_offset` is set when there are further steps.
 */
export interface TraceReply {
  root: Node;
  steps: Step[];
  next_offset: number | null;
}
/**
 * An entity reached at `depth`, by way of `edge`.
 */
export interface Step {
  node: Node;
  direction: "down" | "up";
  depth: number;
  edge: Edge;
}
export interface VaultEventsParams {
  /**
   * @maxItems 100000
   */
  events: VaultEvent[];
}
export interface VaultEvent {
  type: "create" | "delete" | "modify" | "rename";
  path: string;
  old_path?: string | null;
}
/**
 * `first` and `second` are ids or paths. `undo` forgets the pair's verdict, whichever it was.
 */
export interface VerdictParams {
  first: string;
  second: string;
  duplicate?: boolean;
  undo?: boolean;
}
export interface VerdictReply {
  first: string;
  second: string;
  verdict: ("confirmed" | "rejected") | null;
}
export interface Pushes {
  "findings.changed": FindingsChanged;
  "graph.changed": GraphChanged;
  "similar.changed": SimilarChanged;
  "status.changed": StatusReply;
}
/**
 * `added` also replaces findings of the same id. `fresh` has the ids among them that are news: unseen before, or
 * now more severe, or with a further subject.
 */
export interface FindingsChanged {
  added: Finding[];
  removed: string[];
  fresh: string[];
}
export interface GraphChanged {}
/**
 * `paths` are notes whose text, vectors or verdicts changed, or the first hundred of them. Any note's list of
 * similar notes may have changed with them.
 */
export interface SimilarChanged {
  paths: string[];
}
