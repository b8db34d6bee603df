import { Component } from "obsidian-test-mocks/obsidian";
import { setIcon } from "./icons.js";

export class Plugin extends Component {
  constructor(app, manifest) {
    super();
    this.app = app;
    this.manifest = manifest;
  }

  async load() {
    this.loaded__ = true;
    await this.onload();
  }

  async loadData() {
    return this.app.loadLocalStorage("data.json");
  }

  async saveData(data) {
    this.app.saveLocalStorage("data.json", data);
  }

  addCommand(command) {
    this.app.commands.set(command.id, command);
    this.register(() => this.app.commands.delete(command.id));
  }

  addRibbonIcon(icon, title, onClick) {
    const button = this.app.workspace.ribbonEl.createEl("button", {
      cls: "clickable-icon",
      attr: { "aria-label": title },
    });
    setIcon(button, icon);
    button.addEventListener("click", onClick);
    this.register(() => button.remove());
  }

  addSettingTab(tab) {
    this.app.settingTabs.add(tab);
    this.register(() => this.app.settingTabs.delete(tab));
  }

  addStatusBarItem() {
    const item = this.app.workspace.statusBarEl.createDiv("status-bar-item");
    this.register(() => item.remove());
    return item;
  }

  registerEditorExtension(extension) {
    this.app.editorExtensions.add(extension);
    this.app.workspace.updateOptions();
    this.register(() => {
      this.app.editorExtensions.delete(extension);
      this.app.workspace.updateOptions();
    });
  }

  registerHoverLinkSource() {}

  registerView(type, create) {
    const { workspace } = this.app;
    workspace.viewCreators.set(type, create);
    this.register(() => {
      for (const leaf of workspace.getLeavesOfType(type)) leaf.detach();
      workspace.viewCreators.delete(type);
    });
  }
}
