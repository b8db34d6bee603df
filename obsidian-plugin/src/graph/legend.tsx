import { SEVERITIES } from "../protocol";
import { GRAPH_COLORS, type SharedSettings } from "../settings/settings";
import { attempt } from "../ui/actions";
import { Icon } from "../ui/controls";
import { PLUGIN_ICON } from "../ui/icons";
import { useCrosswire } from "../ui/mount";
import { SEVERITY_NAMES, STATUS_NAMES } from "../wording";
import { STATUSES } from "./layers";

const TONE_NAMES = { ...SEVERITY_NAMES, ...STATUS_NAMES };
const TONES = { findings: SEVERITIES, status: STATUSES, off: [] };
const EDGE_LAYERS = [
  ["conflictEdges", "Conflicts"],
  ["dependencyEdges", "Dependencies"],
  ["similarityEdges", "Similar notes"],
] as const;

export function Legend() {
  const { settings } = useCrosswire();
  const { legendOpen } = settings.shared.value;
  const remember = (open: boolean) => open !== legendOpen && attempt(() => settings.change({ legendOpen: open }));
  return (
    <details open={legendOpen} onToggle={({ currentTarget }) => remember(currentTarget.open)}>
      <Layers />
    </details>
  );
}

/** For the local graph, which is often in a pane that the open legend would fill. */
export function FoldedLegend() {
  return (
    <details>
      <Layers />
    </details>
  );
}

function Layers() {
  const { settings } = useCrosswire();
  const current = settings.shared.value;
  const change = (changes: Partial<SharedSettings>) => attempt(() => settings.change(changes));
  return (
    <>
      <summary>
        <Icon name={PLUGIN_ICON} />
        Crosswire
      </summary>
      <label class="crosswire-legend-heading">
        Color by
        <select
          class="dropdown"
          value={current.graphColor}
          onChange={({ currentTarget }) => change({ graphColor: currentTarget.value as SharedSettings["graphColor"] })}
        >
          {Object.entries(GRAPH_COLORS).map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
      </label>
      {TONES[current.graphColor].map((tone) => (
        <div key={tone} class="crosswire-legend-entry">
          <span class={`crosswire-swatch is-${tone}`} />
          {TONE_NAMES[tone]}
        </div>
      ))}
      <div class="crosswire-legend-heading">Add links for</div>
      {EDGE_LAYERS.map(([key, name]) => (
        <label key={key} class="crosswire-legend-entry">
          <input type="checkbox" checked={current[key]} onChange={() => change({ [key]: !current[key] })} />
          {name}
        </label>
      ))}
    </>
  );
}
