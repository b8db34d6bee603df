import { showFindings } from "../navigation";
import { SEVERITIES } from "../protocol";
import { conditionOf } from "../sidecar/condition";
import { tally } from "../wording";
import { Icon } from "./controls";
import { PLUGIN_ICON, SEVERITY_ICONS } from "./icons";
import { useCrosswire } from "./mount";

export function StatusBar() {
  const crosswire = useCrosswire();
  const condition = conditionOf(crosswire.sidecar);
  const groups = crosswire.findings.bySeverity.value;
  const present = SEVERITIES.filter((severity) => groups[severity].length > 0);
  return (
    <button
      class={`crosswire-plain crosswire-status-bar${condition ? ` is-${condition.tone}` : ""}`}
      aria-label={`Crosswire: ${condition?.summary ?? (tally(groups) || "no findings")}`}
      data-tooltip-position="top"
      onClick={() => showFindings(crosswire)}
    >
      <Icon name={condition?.icon ?? PLUGIN_ICON} />
      {condition?.summary ??
        (present.length === 0
          ? "No findings"
          : present.map((severity) => (
              <span key={severity} class={`crosswire-tally is-${severity}`}>
                <Icon name={SEVERITY_ICONS[severity]} />
                {groups[severity].length.toLocaleString()}
              </span>
            )))}
    </button>
  );
}
