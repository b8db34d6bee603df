import { Component } from "obsidian-test-mocks/obsidian";

export class ItemView extends Component {
  constructor(leaf) {
    super();
    this.leaf = leaf;
    this.app = leaf.app;
    this.containerEl = createDiv({ cls: "workspace-leaf-content", attr: { "data-type": this.getViewType() } });
    this.contentEl = this.containerEl.createDiv("view-content");
  }
}
