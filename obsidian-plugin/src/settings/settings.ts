import { signal } from "@preact/signals";
import type { Plugin } from "obsidian";

export const NOTICE_LEVELS = { warning: "Critical and warning", critical: "Critical only", off: "None" };
export const GRAPH_COLORS = { findings: "Worst finding", status: "Status", off: "Nothing" };

/** Kept in the vault's `data.json`, and so shared with whoever has the vault. */
export interface SharedSettings {
  noticeLevel: keyof typeof NOTICE_LEVELS;
  editorMarks: boolean;
  graphColor: keyof typeof GRAPH_COLORS;
  conflictEdges: boolean;
  dependencyEdges: boolean;
  similarityEdges: boolean;
  legendOpen: boolean;
}

const DEFAULTS: SharedSettings = {
  noticeLevel: "warning",
  editorMarks: true,
  graphColor: "findings",
  conflictEdges: true,
  dependencyEdges: true,
  similarityEdges: false,
  legendOpen: true,
};

const CHOICES: Record<string, object | undefined> = { noticeLevel: NOTICE_LEVELS, graphColor: GRAPH_COLORS };
const PROGRAM_KEY = "crosswire-program";

export class Settings {
  readonly shared = signal(DEFAULTS);

  constructor(private readonly plugin: Plugin) {}

  /** Kept on this device alone, or a shared vault could choose what runs. */
  get program(): string {
    const stored: unknown = this.plugin.app.loadLocalStorage(PROGRAM_KEY);
    return typeof stored === "string" ? stored : "";
  }

  set program(path: string) {
    this.plugin.app.saveLocalStorage(PROGRAM_KEY, path || null);
  }

  async load(): Promise<void> {
    const stored = ((await this.plugin.loadData()) ?? {}) as Record<string, unknown>;
    const valid = Object.entries(stored).filter(([key, value]) => {
      if (!Object.hasOwn(DEFAULTS, key)) return false;
      const choices = CHOICES[key];
      return choices ? typeof value === "string" && Object.hasOwn(choices, value) : typeof value === "boolean";
    });
    this.shared.value = { ...DEFAULTS, ...Object.fromEntries(valid) };
  }

  async change(changes: Partial<SharedSettings>): Promise<void> {
    this.shared.value = { ...this.shared.value, ...changes };
    await this.plugin.saveData(this.shared.value);
  }
}
