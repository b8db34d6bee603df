// The test host: a small stand-in for the Obsidian app, which loads the built plugin as the app does. Files, processes
// and sockets are real, by way of the test's Node process (support/bridge.js).
import { moveToNewWindow } from "./dom-helpers.js";
import * as state from "@codemirror/state";
import * as view from "@codemirror/view";
import { Component, debounce, Events, Keymap, Platform } from "obsidian-test-mocks/obsidian";
import { editorInfoField, editorLivePreviewField, MarkdownView } from "./editor.js";
import { GraphView, LocalGraphView } from "./graph.js";
import { setIcon } from "./icons.js";
import { Modal, Notice, SuggestModal } from "./modals.js";
import { nodeModules, openedOutside } from "./node.js";
import { Plugin } from "./plugin.js";
import { openSettings, PluginSettingTab, Setting } from "./settings.js";
import { normalizePath, Vault } from "./vault.js";
import { ItemView } from "./view.js";
import { Workspace } from "./workspace.js";

const obsidian = {
  ...{ Component, debounce, Events, Keymap, normalizePath, Platform },
  ...{ editorInfoField, editorLivePreviewField, ItemView, MarkdownView, Modal, Notice, Plugin },
  ...{ PluginSettingTab, setIcon, Setting, SuggestModal },
};

class Host {
  openedOutside = openedOutside;
  plugin = null;

  async start({ vault, files, system }) {
    this.modules = { ...nodeModules(system), obsidian, "@codemirror/state": state, "@codemirror/view": view };
    this.app = {
      vault: new Vault(vault, files),
      metadataCache: { resolvedLinks: {} },
      fileManager: { generateMarkdownLink: (file) => `[[${file.basename}]]` },
      loadLocalStorage: (key) => JSON.parse(localStorage.getItem(key)),
      saveLocalStorage: (key, value) => localStorage.setItem(key, JSON.stringify(value)),
      commands: new Map(),
      settingTabs: new Set(),
      editorExtensions: new Set(),
      livePreview: false,
    };
    this.app.workspace = new Workspace(this.app, {
      markdown: MarkdownView,
      graph: GraphView,
      localgraph: LocalGraphView,
    });
    [this.source, this.manifest] = await Promise.all([
      fetch("/plugin/main.js").then((response) => response.text()),
      fetch("/plugin/manifest.json").then((response) => response.json()),
    ]);
  }

  /** Gives the milliseconds from the text of main.js to the end of onload. */
  async enablePlugin() {
    const began = performance.now();
    const module = { exports: {} };
    const require = (name) => {
      if (!(name in this.modules)) throw new Error(`The host has no module ${name}.`);
      return this.modules[name];
    };
    new Function("require", "module", "exports", this.source)(require, module, module.exports);
    this.plugin = new module.exports.default(this.app, this.manifest);
    await this.plugin.load();
    return performance.now() - began;
  }

  disablePlugin() {
    this.plugin?.unload();
    this.plugin = null;
  }

  command(id) {
    return this.app.commands.get(id).callback();
  }

  openNote(path) {
    return this.app.workspace.getLeaf().openFile(this.app.vault.getFileByPath(path));
  }

  async openView(type) {
    const leaf = this.app.workspace.getLeaf("tab");
    await leaf.setViewState({ type, active: true });
  }

  viewOf(type) {
    return this.app.workspace.getLeavesOfType(type)[0].view;
  }

  popOut(type) {
    moveToNewWindow(this.viewOf(type).leaf.containerEl);
  }

  /** The open note, and the line (from 1) that has the cursor. */
  get cursor() {
    const editor = this.app.workspace.activeEditor;
    return editor && { path: editor.file.path, line: editor.line };
  }

  openSettings(options) {
    openSettings(this.app, options);
  }

  setTheme(name) {
    document.body.className = `theme-${name}`;
    this.app.workspace.trigger("css-change");
  }
}

window.host = new Host();
