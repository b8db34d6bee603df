import { type Entity, type Finding, labelOf, type PlanMapReply, type Severity, worstOf } from "../protocol";
import type { Size } from "./layout";

export interface DiagramBox extends Size {
  entity: Entity;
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

const WORK_SIZE: Size = { width: 208, height: 72 };
const FILE_SIZE: Size = { width: 176, height: 30 };

export function diagramOf(map: PlanMapReply, findingsOf: ReadonlyMap<string, readonly Finding[]>): Diagram {
  const entities = new Map(map.nodes.map((entity) => [entity.id, entity]));
  const edges = map.edges.filter(
    ({ source, target }) => source !== target && entities.has(source) && entities.has(target),
  );
  const stepOf = new Map(map.critical_path.length > 1 ? map.critical_path.map((id, step) => [id, step]) : []);
  const shared = (a: string, b: string) => {
    const ofB = new Set(findingsOf.get(b));
    return (findingsOf.get(a) ?? []).filter((finding) => ofB.has(finding));
  };

  const arrows = new Map<string, Arrow>();
  const add = (from: string, to: string, kind: Arrow["kind"], conflicts: Finding[]) => {
    const id = JSON.stringify([from, to]);
    const critical = kind === "dependency" && stepOf.get(to) === (stepOf.get(from) ?? NaN) + 1;
    if (!arrows.has(id)) arrows.set(id, { id, from, to, kind, critical, conflict: worstOf(conflicts) });
  };
  const after = new Map<string, string[]>();
  for (const { source, target } of edges.filter(({ type }) => type === "DEPENDS_ON")) {
    add(
      target,
      source,
      "dependency",
      shared(source, target).filter(({ kind }) => kind === "cycle"),
    );
    after.set(source, [...(after.get(source) ?? []), entities.get(target)?.title || labelOf(target)]);
  }
  const parentOf = new Map(edges.filter(({ type }) => type === "CONTAINS").map((edge) => [edge.target, edge.source]));
  const followsSibling = new Set(
    [...arrows.values()].filter(({ from, to }) => parentOf.get(from) === parentOf.get(to)).map(({ to }) => to),
  );
  // A plan points only to where it starts; its other tasks hang on those.
  for (const [child, parent] of parentOf) if (!followsSibling.has(child)) add(parent, child, "part", []);
  for (const { source, target } of edges.filter(({ type }) => type === "MODIFIES")) {
    add(source, target, "file", shared(source, target));
  }

  const boxes = map.nodes.map((entity) => ({
    ...(entity.type === "file" ? FILE_SIZE : WORK_SIZE),
    entity,
    findings: findingsOf.get(entity.id) ?? [],
    focus: map.focus.includes(entity.id),
    critical: stepOf.has(entity.id),
    after: after.get(entity.id) ?? [],
  }));
  return { boxes, arrows: [...arrows.values()] };
}
