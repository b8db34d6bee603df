import type { Severity } from "../protocol";

export const PLUGIN_ICON = "cable";
export const SIMILAR_ICON = "files";
export const MAP_ICON = "workflow";

export const SEVERITY_ICONS: Record<Severity, string> = {
  critical: "alert-octagon",
  warning: "alert-triangle",
  info: "info",
};
