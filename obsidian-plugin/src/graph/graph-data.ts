// The data that Obsidian's graph view draws. It has no public API, so nothing about it is taken on trust.

interface GraphNode {
  links: Record<string, boolean>;
  color?: { a: number; rgb: number } | null;
}

export interface GraphData {
  nodes: Record<string, GraphNode>;
  numLinks?: number;
}

export interface Overlay {
  /** 0xRRGGBB, by Obsidian's path for the note. */
  colors: ReadonlyMap<string, number>;
  edges: readonly (readonly [string, string])[];
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isGraphData(data: unknown): data is GraphData {
  if (!isRecord(data) || !isRecord(data.nodes)) return false;
  return Object.values(data.nodes).every((node) => isRecord(node) && isRecord(node.links));
}

/** A copy with the overlay on it. Other plugins may hold the original, and what we don't know of is kept. */
export function withOverlay(data: GraphData, { colors, edges }: Overlay): GraphData {
  const nodes = { ...data.nodes };
  const copies = new Map<string, GraphNode>();
  const copyOf = (path: string, node: GraphNode) => {
    const copy = copies.get(path) ?? { ...node, links: { ...node.links } };
    copies.set(path, copy);
    return (nodes[path] = copy);
  };

  for (const [path, rgb] of colors) {
    const node = nodes[path];
    if (node && !node.color) copyOf(path, node).color = { a: 1, rgb };
  }
  let added = 0;
  for (const [from, to] of edges) {
    const [source, target] = [nodes[from], nodes[to]];
    if (!source || !target || from === to || source.links[to] || target.links[from]) continue;
    copyOf(from, source).links[to] = true;
    added++;
  }
  return { ...data, nodes, ...(typeof data.numLinks === "number" && { numLinks: data.numLinks + added }) };
}
