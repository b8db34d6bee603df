import type { Signal } from "@preact/signals";
import type { App, Component } from "obsidian";
import type { Filter } from "./findings/filter";
import type { FindingStore } from "./findings/store";
import type { Settings } from "./settings/settings";
import type { Sidecar } from "./sidecar/sidecar";

export type SidebarTab = "findings" | "next" | "task";

/** What the parts of the plugin share. State lives here and not in views, which Obsidian makes and drops at will. */
export interface Crosswire {
  app: App;
  /** The plugin, as the owner of whatever has to go when it unloads. */
  owner: Component;
  version: string;
  settings: Settings;
  sidecar: Sidecar;
  findings: FindingStore;
  /** Its path as the sidecar spells it. */
  openNote: Signal<string | null>;
  sidebarTab: Signal<SidebarTab>;
  filter: Signal<Filter>;
  /** The id or path around which the plan map is drawn; null for the work in progress. */
  mapCenter: Signal<string | null>;
  question: Signal<string>;
}
