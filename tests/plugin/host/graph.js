// Stand-ins for the graph views, in the shape that other plugins have found in the app. They prove our side only.
import { ItemView } from "./view.js";

const SIZE = 1000;

class Renderer {
  data = null;
  renders = 0;

  constructor(parent) {
    this.canvas = parent.createEl("canvas", { cls: "host-graph", attr: { width: SIZE, height: SIZE } });
  }

  setData(data) {
    this.data = data;
    this.renders++;
    if (!Array.isArray(data.nodes)) this.draw(data.nodes);
  }

  draw(nodes) {
    const context = this.canvas.getContext("2d");
    const places = new Map(
      Object.keys(nodes).map((id, index, { length }) => {
        const [angle, radius] = [index * 2.4, 0.45 * SIZE * Math.sqrt((index + 0.5) / length)];
        return [id, [SIZE / 2 + radius * Math.cos(angle), SIZE / 2 + radius * Math.sin(angle)]];
      }),
    );
    context.reset();
    context.strokeStyle = "#8886";
    for (const [id, place] of places) {
      for (const target of Object.keys(nodes[id].links)) {
        context.moveTo(...place);
        context.lineTo(...places.get(target));
      }
    }
    context.stroke();
    for (const [id, place] of places) {
      context.fillStyle = `#${(nodes[id].color?.rgb ?? 0x999999).toString(16).padStart(6, "0")}`;
      context.beginPath();
      context.arc(...place, 8, 0, 7);
      context.fill();
    }
  }
}

class BaseGraphView extends ItemView {
  renderer = new Renderer(this.contentEl);
  /** The user's color groups, by path. */
  groups = {};

  getDisplayText() {
    return "Graph view";
  }

  makeData() {
    const nodeFor = (path) => ({ type: "", links: {}, ...(path in this.groups && { color: this.groups[path] }) });
    return {
      nodes: Object.fromEntries([...this.app.vault.files.keys()].map((path) => [path, nodeFor(path)])),
      numLinks: 0,
    };
  }

  onload() {
    this.renderer.setData(this.makeData());
  }
}

export class GraphView extends BaseGraphView {
  dataEngine = { render: () => this.renderer.setData(this.makeData()) };

  getViewType() {
    return "graph";
  }
}

export class LocalGraphView extends BaseGraphView {
  engine = { render: () => this.renderer.setData({ ...this.makeData(), weights: { kept: 1 } }) };

  getViewType() {
    return "localgraph";
  }
}
