import { Graph, graphlib, layout } from "@dagrejs/dagre";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** The top left corner and the size. */
export type Box = Point & Size;

export interface LayoutRequest {
  boxes: ({ id: string } & Size)[];
  arrows: { id: string; from: string; to: string; weight: number }[];
}

export interface Layout extends Size {
  boxes: Map<string, Box>;
  routes: Map<string, Point[]>;
}

const GAP = 28;
const ASPECT_RATIO = 2;
const BACKWARD_DROP = 16;

/** Lays each connected group out from left to right, and packs the groups in rows: in one, they make a long column. */
export function layOut(request: LayoutRequest): Layout {
  const groups = connectedGroups(request)
    .map(layOutGroup)
    .sort((a, b) => b.boxes.size - a.boxes.size);
  const area = groups.reduce((sum, { width, height }) => sum + (width + GAP) * (height + GAP), 0);
  const rowWidth = Math.max(Math.sqrt(area * ASPECT_RATIO), ...groups.map(({ width }) => width));

  const whole: Layout = { width: 0, height: 0, boxes: new Map(), routes: new Map() };
  let corner: Point = { x: 0, y: 0 };
  for (const group of groups) {
    if (corner.x + group.width > rowWidth) corner = { x: 0, y: whole.height + GAP };
    const moved = <P extends Point>(point: P): P => ({ ...point, x: point.x + corner.x, y: point.y + corner.y });
    for (const [id, box] of group.boxes) whole.boxes.set(id, moved(box));
    for (const [id, route] of group.routes) whole.routes.set(id, route.map(moved));
    whole.width = Math.max(whole.width, corner.x + group.width);
    whole.height = Math.max(whole.height, corner.y + group.height);
    corner = { x: corner.x + group.width + GAP, y: corner.y };
  }
  return whole;
}

function connectedGroups({ boxes, arrows }: LayoutRequest): LayoutRequest[] {
  const graph = new Graph<object, object, object>();
  for (const { id } of boxes) graph.setNode(id);
  for (const { from, to } of arrows) graph.setEdge(from, to);
  return graphlib.alg.components(graph).map((ids) => {
    const members = new Set(ids);
    return { boxes: boxes.filter(({ id }) => members.has(id)), arrows: arrows.filter(({ from }) => members.has(from)) };
  });
}

function layOutGroup({ boxes, arrows }: LayoutRequest): Layout {
  const graph = new Graph();
  graph.setGraph({ rankdir: "LR", nodesep: 16, edgesep: 6, ranksep: 64 });
  for (const { id, width, height } of boxes) graph.setNode(id, { width, height });
  for (const { from, to, weight } of arrows) graph.setEdge(from, to, { weight });
  layout(graph);

  const cornered = ({ x, y, width, height }: Box): Box => ({ x: x - width / 2, y: y - height / 2, width, height });
  const placed = new Map(boxes.map(({ id }) => [id, cornered(graph.node(id) as Box)]));
  const columnWidths = new Map<number, number>();
  for (const { id } of boxes) {
    const { x, width } = graph.node(id) as Box;
    columnWidths.set(x, Math.max(width, columnWidths.get(x) ?? 0));
  }
  const routeOf = (from: string, to: string): Point[] => {
    const { points } = graph.edge(from, to) as { points: Point[] };
    const [source, target] = [graph.node(from) as Box, graph.node(to) as Box];
    const way = Math.sign(target.x - source.x);
    // A line that closes a cycle runs backwards, below the one that it answers.
    const drop = way < 0 ? BACKWARD_DROP : 0;
    // Dagre gives a point in each column and in each gap. Crossing a column level keeps the line clear of its boxes.
    const crossings = points.slice(1, -1).flatMap(({ x, y }) => {
      const half = (way * (columnWidths.get(x) ?? 0)) / 2;
      return half === 0 ? [] : [x - half, x + half].map((edge) => ({ x: edge, y }));
    });
    const start = { x: source.x + (way * source.width) / 2, y: source.y + drop };
    const end = { x: target.x - (way * target.width) / 2, y: target.y + drop };
    return [start, ...crossings, end];
  };
  const { width, height } = graph.graph() as Size;
  return { width, height, boxes: placed, routes: new Map(arrows.map(({ id, from, to }) => [id, routeOf(from, to)])) };
}
