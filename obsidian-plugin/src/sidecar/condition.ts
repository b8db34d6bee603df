import type { Sidecar } from "./sidecar";

export interface Condition {
  summary: string;
  icon: string;
  tone: "busy" | "trouble";
}

/** What keeps the findings from being current, in a few words; null when nothing does. */
export function conditionOf(sidecar: Sidecar): Condition | null {
  const trouble = (summary: string): Condition => ({ summary, icon: "unplug", tone: "trouble" });
  const busy = (summary: string): Condition => ({ summary, icon: "loader-2", tone: "busy" });
  switch (sidecar.state.value.name) {
    case "missing":
      return trouble("Sidecar not found");
    case "mismatch":
      return trouble("Wrong sidecar version");
    case "crashed":
      return trouble("Sidecar stopped");
    case "starting":
      return busy("Starting…");
    case "connected":
      return sidecar.caughtUp.value && sidecar.status.value?.state !== "indexing" ? null : busy("Reading notes…");
  }
}
