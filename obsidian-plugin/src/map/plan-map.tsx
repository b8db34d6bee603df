import { useMemo, useState } from "preact/hooks";
import { type PlanMapReply, UNKNOWN_ENTITY } from "../protocol";
import { errorCode } from "../sidecar/connection";
import { IconButton, Message } from "../ui/controls";
import { MAP_ICON } from "../ui/icons";
import { useCrosswire } from "../ui/mount";
import { Answered, Unanswered, WhenReady } from "../ui/readiness";
import { useQuery } from "../ui/use-query";
import { titleOf } from "../wording";
import { diagramOf } from "./diagram";
import { Drawing } from "./drawing";
import { useLayout } from "./use-layout";
import { Viewport } from "./viewport";

const FIRST_LIMIT = 40;
const MAX_LIMIT = 320;

export function PlanMap() {
  const center = useCrosswire().mapCenter.value;
  return (
    <WhenReady>
      <MapAround key={center} center={center} />
    </WhenReady>
  );
}

function MapAround({ center }: { center: string | null }) {
  const { mapCenter, openNote } = useCrosswire();
  const [limit, setLimit] = useState(FIRST_LIMIT);
  const [finished, setFinished] = useState(false);
  const near = useQuery("plan_map", center ? { around: center, limit, finished } : null, ["graph"]);
  // The open file may not be a note at all, or may since have been deleted.
  const centered = center !== null && errorCode(near.error) !== UNKNOWN_ENTITY;
  const overall = useQuery("plan_map", centered ? null : { limit, finished }, ["graph"]);
  const answer = centered ? near : overall;
  const { omitted = 0, nodes = [], focus = [] } = answer.reply ?? {};
  const first = nodes.find(({ id }) => id === focus[0]);

  return (
    <>
      <div class="crosswire-toolbar crosswire-map-bar">
        <h3>{first ? `Around ${titleOf(first)}` : answer.reply && "Current work"}</h3>
        {omitted > 0 && <span class="crosswire-count">{omitted.toLocaleString()} not shown</span>}
        {omitted > 0 && limit < MAX_LIMIT && <button onClick={() => setLimit(2 * limit)}>Show more</button>}
        <div class="crosswire-actions">
          <IconButton
            icon="locate-fixed"
            label="Start from the open note"
            onClick={() => (mapCenter.value = openNote.value)}
          />
          <IconButton icon="layout-grid" label="Start from all current work" onClick={() => (mapCenter.value = null)} />
          <IconButton
            icon="check-check"
            label="Show finished work"
            pressed={finished}
            onClick={() => setFinished(!finished)}
          />
        </div>
      </div>
      <Answered answer={answer}>
        {(map) =>
          map.nodes.length > 0 ? (
            <LaidOut map={map} />
          ) : (
            <Message icon={MAP_ICON} title={finished ? "No work to draw" : "No unfinished work to draw"} />
          )
        }
      </Answered>
    </>
  );
}

function LaidOut({ map }: { map: PlanMapReply }) {
  const findings = useCrosswire().findings.byEntity.value;
  const diagram = useMemo(() => diagramOf(map, findings), [map, findings]);
  const { layout, failure } = useLayout(diagram);
  if (!layout) return <Unanswered error={failure} />;
  return (
    <>
      <Viewport content={layout} start={layout.boxes.get(map.focus[0] ?? "")}>
        <Drawing diagram={diagram} layout={layout} />
      </Viewport>
      <footer class="crosswire-map-key">
        <span class="is-dependency">Comes before</span>
        <span class="is-on-critical-path">Critical path</span>
        <span class="is-part">Part of</span>
        <span class="is-file">Shared file</span>
        <span class="is-critical">Conflict</span>
      </footer>
    </>
  );
}
