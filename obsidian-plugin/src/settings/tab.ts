import { effect } from "@preact/signals";
import {
  debounce,
  type Plugin,
  PluginSettingTab,
  Setting,
  type SettingDefinition,
  type SettingDefinitionItem,
} from "obsidian";
import type { Crosswire } from "../crosswire";
import { conditionOf } from "../sidecar/condition";
import { thisSystem } from "../sidecar/discovery";
import { chosenProgram, programFileName } from "../sidecar/locations";
import { showLog } from "../ui/log";
import { counted } from "../wording";
import { GRAPH_COLORS, NOTICE_LEVELS, type SharedSettings } from "./settings";

type Key = keyof SharedSettings | "program";

interface Section {
  type: "group";
  heading?: string;
  items: SettingDefinition<Key>[];
}

export class CrosswireSettingTab extends PluginSettingTab {
  private readonly restartSoon = debounce(() => this.crosswire.sidecar.start(), 800, true);
  private stopShowingState: (() => void) | undefined;

  constructor(
    plugin: Plugin,
    private readonly crosswire: Crosswire,
  ) {
    super(plugin.app, plugin);
    plugin.register(() => {
      this.restartSoon.cancel();
      this.stopShowingState?.();
    });
  }

  override getSettingDefinitions(): SettingDefinitionItem<Key>[] {
    return this.describeSections();
  }

  override getControlValue(key: Key): unknown {
    const { settings } = this.crosswire;
    return key === "program" ? settings.program : settings.shared.value[key];
  }

  override async setControlValue(key: Key, value: unknown): Promise<void> {
    if (key !== "program") return this.crosswire.settings.change({ [key]: value });
    this.crosswire.settings.program = String(value).trim();
    this.restartSoon();
  }

  /** Obsidian before 1.13 does not draw definitions itself. */
  override display(): void {
    this.containerEl.empty();
    for (const { heading, items } of this.describeSections()) {
      if (heading) new Setting(this.containerEl).setName(heading).setHeading();
      for (const item of items) this.drawByHand(item);
    }
  }

  private drawByHand({ name, desc = "", control }: SettingDefinition<Key>): void {
    const row = new Setting(this.containerEl).setName(name).setDesc(desc);
    if (!control) return void this.drawState(row);
    const value = this.getControlValue(control.key);
    const save = (changed: unknown) => this.setControlValue(control.key, changed);
    if (control.type === "toggle") {
      row.addToggle((toggle) => toggle.setValue(Boolean(value)).onChange(save));
    } else if (control.type === "dropdown") {
      row.addDropdown((menu) => menu.addOptions(control.options).setValue(String(value)).onChange(save));
    } else {
      row.addText((text) =>
        text.setValue(String(value)).onChange(async (path) => {
          const problem = problemWithProgram(path);
          row.setDesc(problem ?? desc);
          if (!problem) await save(path);
        }),
      );
    }
  }

  private drawState(row: Setting): () => void {
    const { sidecar } = this.crosswire;
    row.addButton((button) => button.setButtonText("Show log").onClick(() => showLog(this.crosswire)));
    row.addButton((button) => button.setButtonText("Restart").onClick(() => sidecar.start()));
    this.stopShowingState?.();
    this.stopShowingState = effect(() => {
      const status = sidecar.status.value;
      const running = status && `Version ${status.version} is watching ${counted(status.notes, "note")}.`;
      row.setDesc(conditionOf(sidecar)?.summary ?? running ?? "");
    });
    return this.stopShowingState;
  }

  private describeSections(): Section[] {
    const toggle = (key: Key, name: string, desc: string) => ({
      name,
      desc,
      control: { type: "toggle" as const, key },
    });
    return [
      {
        type: "group",
        items: [
          {
            name: "Notices",
            desc: "Which new findings raise a notice. The sidebar lists them all.",
            control: { type: "dropdown", key: "noticeLevel", options: NOTICE_LEVELS },
          },
          toggle("editorMarks", "Mark findings in the editor", "Underline the line behind each finding."),
        ],
      },
      {
        type: "group",
        heading: "Graph view",
        items: [
          {
            name: "Color notes by",
            desc: "A note in one of your own color groups keeps that color.",
            control: { type: "dropdown", key: "graphColor", options: GRAPH_COLORS },
          },
          toggle("conflictEdges", "Conflicts", "Link the notes that share a critical or warning finding."),
          toggle("dependencyEdges", "Dependencies", "Link each task to the tasks it depends on."),
          toggle("similarityEdges", "Similar notes", "Link notes that say much the same."),
        ],
      },
      {
        type: "group",
        heading: "Sidecar",
        items: [
          { name: "State", render: (row) => this.drawState(row) },
          {
            name: "Path to the program",
            desc: "Leave empty to find it automatically. Stored on this device, never in the vault.",
            control: { type: "text", key: "program", validate: problemWithProgram },
          },
        ],
      },
    ];
  }
}

function problemWithProgram(path: string): string | undefined {
  const system = thisSystem();
  if (!path.trim() || chosenProgram(system, path)) return undefined;
  return `Give the full path of a file named ${programFileName(system)}.`;
}
