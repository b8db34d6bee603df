import { Events } from "obsidian-test-mocks/obsidian";
import { setIcon } from "./icons.js";

class Leaf {
  view = null;
  isDeferred = false;

  constructor(app, pane) {
    this.app = app;
    this.pane = pane;
    this.tabEl = pane.tabsEl.createDiv({ cls: "host-tab" });
    this.tabEl.addEventListener("click", () => app.workspace.revealLeaf(this));
    this.containerEl = pane.containerEl.createDiv("workspace-leaf");
  }

  async setViewState({ type }) {
    const { workspace } = this.app;
    if (this.view?.getViewType() !== type) {
      this.closeView();
      this.view = workspace.viewCreators.get(type)(this);
      this.containerEl.append(this.view.containerEl);
      this.view.load();
    }
    await workspace.revealLeaf(this);
    workspace.trigger("layout-change");
  }

  async openFile(file, { eState } = {}) {
    const text = await this.app.vault.read(file);
    await this.setViewState({ type: "markdown" });
    this.view.show(file, text, eState?.line ?? 0);
    await this.app.workspace.revealLeaf(this);
  }

  drawTab() {
    this.tabEl.empty();
    if (this.pane.isSide) setIcon(this.tabEl, this.view.getIcon());
    else this.tabEl.createSpan({ text: this.view.getDisplayText() });
  }

  closeView() {
    this.view?.containerEl.remove();
    this.view?.unload();
  }

  detach() {
    this.closeView();
    this.tabEl.remove();
    this.containerEl.remove();
    this.app.workspace.leaves.delete(this);
    this.app.workspace.trigger("layout-change");
  }
}

function makePane(parent, isSide) {
  const containerEl = parent.createDiv(`workspace-split ${isSide ? "mod-right-split" : "mod-root"}`);
  return { isSide, containerEl, tabsEl: containerEl.createDiv("host-tabs"), shown: null };
}

/** A main pane and a right sidebar, each with tabs. */
export class Workspace extends Events {
  leaves = new Set();
  activeEditor = null;
  waitingForLayout = [];

  constructor(app, builtInViews) {
    super();
    this.app = app;
    this.viewCreators = new Map(Object.entries(builtInViews).map(([type, View]) => [type, (leaf) => new View(leaf)]));
    this.containerEl = document.body.createDiv("workspace");
    this.ribbonEl = this.containerEl.createDiv("host-ribbon");
    this.main = makePane(this.containerEl, false);
    this.side = makePane(this.containerEl, true);
    this.statusBarEl = document.body.createDiv("status-bar");
  }

  onLayoutReady(callback) {
    if (this.waitingForLayout) this.waitingForLayout.push(callback);
    else callback();
  }

  finishLayout() {
    for (const callback of this.waitingForLayout ?? []) callback();
    this.waitingForLayout = null;
  }

  getActiveFile() {
    return this.activeEditor?.file ?? null;
  }

  getLeavesOfType(type) {
    return [...this.leaves].filter((leaf) => leaf.view?.getViewType() === type);
  }

  getLeaf(newTab) {
    return (!newTab && this.activeEditor?.leaf) || this.addLeaf(this.main);
  }

  addLeaf(pane) {
    const leaf = new Leaf(this.app, pane);
    this.leaves.add(leaf);
    return leaf;
  }

  async ensureSideLeaf(type) {
    const leaf = this.getLeavesOfType(type)[0] ?? this.addLeaf(this.side);
    await leaf.setViewState({ type });
    return leaf;
  }

  async revealLeaf(leaf) {
    for (const other of this.leaves) {
      if (other.pane !== leaf.pane) continue;
      other.containerEl.hidden = other !== leaf;
      other.tabEl.toggleClass("is-active", other === leaf);
    }
    leaf.drawTab();
    this.trigger("active-leaf-change", leaf);
    if (leaf.view.getViewType() !== "markdown" || !leaf.view.file) return;
    this.activeEditor = leaf.view;
    this.trigger("file-open", leaf.view.file);
  }

  updateOptions() {
    for (const { view } of this.getLeavesOfType("markdown")) view.reconfigure();
  }
}
