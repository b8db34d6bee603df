// From the sidecar's nodes and edges to what is worth drawing. Every line that is left out is implied by the others.
import { type Edge, type Entity, type Finding, type PlanMapReply, type Severity, worstOf } from "../protocol";
import { titleOf } from "../wording";
import { groupedBy } from "../grouping";
import type { Size } from "./layout";

export interface DiagramBox extends Size {
  entity: Entity;
  /** Further files that the same tasks share, drawn in this file's box. */
  companions: Entity[];
  findings: readonly Finding[];
  focus: boolean;
  critical: boolean;
  /** The titles of the work that it waits for, for those who cannot see the arrows. */
  after: string[];
}

/** Points from what comes first to what follows it, and from work to its files. */
export interface Arrow {
  id: string;
  from: string;
  to: string;
  kind: "dependency" | "file" | "part";
  critical: boolean;
  conflict: Severity | undefined;
}

export interface Diagram {
  boxes: DiagramBox[];
  arrows: Arrow[];
}

const WORK_SIZE: Size = { width: 196, height: 72 };
const FILE_SIZE: Size = { width: 184, height: 30 };

export function diagramOf(map: PlanMapReply, findingsOf: ReadonlyMap<string, readonly Finding[]>): Diagram {
  const entities = new Map(map.nodes.map((entity) => [entity.id, entity]));
  const edgesOf = (type: Edge["type"]) =>
    map.edges.filter((edge) => edge.type === type && entities.has(edge.source) && entities.has(edge.target));
  const needs = groupedBy(edgesOf("DEPENDS_ON"), ({ source }) => [source]);
  const claims = groupedBy(edgesOf("MODIFIES"), ({ target }) => [target]);
  const stepOf = new Map(map.critical_path.map((id, step) => [id, step]));

  const files = map.nodes.filter(({ type }) => type === "file");
  const alike = groupedBy(files, ({ id }) => [
    JSON.stringify(
      claims
        .get(id)
        ?.map(({ source }) => source)
        .sort() ?? id,
    ),
  ]);
  const groups = [...map.nodes.filter(({ type }) => type !== "file").map((work) => [work]), ...alike.values()];
  const boxes = groups.flatMap(([entity, ...companions]): DiagramBox[] => {
    if (!entity) return [];
    const awaited = (needs.get(entity.id) ?? []).flatMap(({ target }) => entities.get(target) ?? []);
    return [
      {
        ...(entity.type === "file" ? FILE_SIZE : WORK_SIZE),
        entity,
        companions,
        findings: [...new Set([entity, ...companions].flatMap(({ id }) => findingsOf.get(id) ?? []))],
        focus: map.focus.includes(entity.id),
        critical: stepOf.has(entity.id),
        after: awaited.map(titleOf),
      },
    ];
  });

  const boxOf = new Map(boxes.map((box) => [box.entity.id, box]));
  const arrows = new Map<string, Arrow>();
  function add(from: string, to: string, kind: Arrow["kind"], about: (finding: Finding) => boolean): void {
    const [id, source, target] = [JSON.stringify([from, to]), boxOf.get(from), boxOf.get(to)];
    if (!source || !target || from === to || arrows.has(id)) return;
    const conflict = worstOf(source.findings.filter((finding) => about(finding) && target.findings.includes(finding)));
    const critical = kind === "dependency" && stepOf.get(to) === (stepOf.get(from) ?? NaN) + 1;
    arrows.set(id, { id, from, to, kind, critical, conflict });
  }

  for (const { source, target } of withoutShortcuts(needs)) {
    add(target, source, "dependency", ({ kind }) => kind === "cycle");
  }
  // A step of the critical path may rest on a dependency between two plans, and so have no edge of its own.
  map.critical_path.forEach((id, step) => add(map.critical_path[step - 1] ?? id, id, "dependency", () => false));
  const parentOf = new Map(edgesOf("CONTAINS").map(({ source, target }) => [target, source]));
  for (const [child, parent] of parentOf) {
    const followsSibling = needs.get(child)?.some(({ target }) => parentOf.get(target) === parent);
    if (!followsSibling) add(parent, child, "part", () => false);
  }
  for (const { source, target } of [...claims.values()].flat()) add(source, target, "file", () => true);
  return { boxes, arrows: [...arrows.values()] };
}

/** Drops "C needs A" where C needs B and B needs A. Whatever touches a cycle stays. */
function withoutShortcuts(needs: ReadonlyMap<string, Edge[]>): Edge[] {
  const reach = new Map<string, Set<string>>();
  for (const [id, edges] of needs) {
    const reached = new Set(edges.map(({ target }) => target));
    for (const each of reached) for (const { target } of needs.get(each) ?? []) reached.add(target);
    reach.set(id, reached);
  }
  const inCycle = (id: string) => reach.get(id)?.has(id);
  return [...needs.values()].flatMap((edges) =>
    edges.filter(
      ({ source, target }) =>
        inCycle(source) || inCycle(target) || !edges.some((other) => reach.get(other.target)?.has(target)),
    ),
  );
}
