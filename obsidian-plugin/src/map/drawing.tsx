import { type Signal, useComputed, useSignal } from "@preact/signals";
import { useEffect, useMemo, useState } from "preact/hooks";
import { labelOf, worstOf } from "../protocol";
import { Icon, StatusBadge } from "../ui/controls";
import { SEVERITY_ICONS } from "../ui/icons";
import { PlaceLink, placeOf } from "../ui/place-link";
import { shortIdOf, titleOf } from "../wording";
import type { Arrow, Diagram, DiagramBox } from "./diagram";
import type { Box, Layout, Point } from "./layout";

const HEAD_LENGTH = 7;
const BOXES_PER_FRAME = 20;

export function Drawing({ diagram, layout }: { diagram: Diagram; layout: Layout }) {
  const pointedAt = useSignal<string | null>(null);
  // A large map is drawn over several frames, nearest work first, so that the app never stalls.
  const [budget, setBudget] = useState(BOXES_PER_FRAME);
  useEffect(() => {
    if (budget < diagram.boxes.length) setBudget(budget + BOXES_PER_FRAME);
  }, [budget, diagram]);

  // Preact passes over an element that it has seen before, so each is made once.
  const slots = useMemo(
    () =>
      diagram.boxes.flatMap((box) => {
        const { id } = box.entity;
        const place = layout.boxes.get(id);
        return place ? [{ id, place, element: <Slot key={id} box={box} place={place} pointedAt={pointedAt} /> }] : [];
      }),
    [diagram, layout],
  );
  const lines = useMemo(
    () =>
      diagram.arrows.map((arrow) => ({
        arrow,
        element: <Line key={arrow.id} arrow={arrow} route={layout.routes.get(arrow.id) ?? []} pointedAt={pointedAt} />,
      })),
    [diagram, layout],
  );

  // In reading order, so that the Tab key follows the dependencies.
  const shown = slots.slice(0, budget).sort((a, b) => a.place.x - b.place.x || a.place.y - b.place.y);
  const ids = new Set(shown.map(({ id }) => id));
  return (
    <>
      <svg width={layout.width} height={layout.height} aria-hidden="true">
        {lines.filter(({ arrow }) => ids.has(arrow.from) && ids.has(arrow.to)).map(({ element }) => element)}
      </svg>
      {shown.map(({ element }) => element)}
    </>
  );
}

/** The id of the box under the pointer, whose lines stand out. */
type PointedAt = Signal<string | null>;

function Slot({ box, place, pointedAt }: { box: DiagramBox; place: Box; pointedAt: PointedAt }) {
  return (
    <div
      class="crosswire-slot"
      style={{ left: `${place.x}px`, top: `${place.y}px`, width: `${place.width}px`, height: `${place.height}px` }}
      onPointerEnter={() => (pointedAt.value = box.entity.id)}
      onPointerLeave={() => (pointedAt.value = null)}
    >
      <Card box={box} />
    </div>
  );
}

function Line({ arrow, route, pointedAt }: { arrow: Arrow; route: Point[]; pointedAt: PointedAt }) {
  const lit = useComputed(() => pointedAt.value === arrow.from || pointedAt.value === arrow.to).value;
  const [before, tip] = route.slice(-2);
  if (!before || !tip) return null;
  const back = tip.x < before.x ? HEAD_LENGTH : -HEAD_LENGTH;
  const points = [...route.slice(0, -1), { x: tip.x + back, y: tip.y }, tip];
  const path = points.map(({ x, y }, index) => {
    const last = points[index - 1];
    if (!last) return `M${x},${y}`;
    const middle = (last.x + x) / 2;
    return `C${middle},${last.y} ${middle},${y} ${x},${y}`;
  });
  const classes = [
    `crosswire-arrow is-${arrow.kind}`,
    arrow.conflict ? `is-conflict is-${arrow.conflict}` : arrow.critical && "is-on-critical-path",
    lit && "is-lit",
  ];
  return (
    <g class={classes.filter(Boolean).join(" ")}>
      <path d={path.join("")} />
      {arrow.kind === "dependency" && (
        <polygon points={`${tip.x},${tip.y} ${tip.x + back},${tip.y - 4} ${tip.x + back},${tip.y + 4}`} />
      )}
    </g>
  );
}

function Card({ box: { entity, companions, findings, focus, critical, after } }: { box: DiagramBox }) {
  const label = labelOf(entity.id);
  const severity = worstOf(findings);
  const classes = [
    `crosswire-card is-${entity.type}`,
    severity && `is-conflict is-${severity}`,
    focus && "is-focus",
    critical && "is-on-critical-path",
    (entity.status === "done" || entity.status === "dropped") && "is-finished",
  ];
  const flag = severity && (
    <span
      class="crosswire-flag"
      role="img"
      aria-label={findings
        .slice(0, 3)
        .map(({ message }) => message)
        .join("\n")}
    >
      <Icon name={SEVERITY_ICONS[severity]} />
    </span>
  );
  const isFile = entity.type === "file";
  return (
    <PlaceLink
      class={classes.filter(Boolean).join(" ")}
      place={isFile ? { path: entity.path ?? label, origin: "repository" } : placeOf(entity)}
    >
      {isFile ? (
        <>
          {flag ?? <Icon name="file-code" />}
          <span
            class="crosswire-card-path"
            aria-label={[entity, ...companions].map(({ id }) => labelOf(id)).join("\n")}
          >
            <bdi>{label}</bdi>
          </span>
          {companions.length > 0 && <span class="crosswire-score">+{companions.length}</span>}
        </>
      ) : (
        <>
          <div class="crosswire-title">{titleOf(entity)}</div>
          <div class="crosswire-card-foot">
            {flag}
            <span class="crosswire-card-id">{shortIdOf(entity)}</span>
            <StatusBadge status={entity.status} />
          </div>
          <span class="crosswire-spoken">
            {critical && "On the critical path. "}
            {after.length > 0 && `After ${after.join(", ")}.`}
          </span>
        </>
      )}
    </PlaceLink>
  );
}
