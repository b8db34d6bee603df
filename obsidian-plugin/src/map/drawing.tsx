import { useState } from "preact/hooks";
import { labelOf, worstOf } from "../protocol";
import { Icon, StatusBadge } from "../ui/controls";
import { SEVERITY_ICONS } from "../ui/icons";
import { PlaceLink, placeOf } from "../ui/place-link";
import { shortIdOf, titleOf } from "../wording";
import type { Arrow, Diagram, DiagramBox } from "./diagram";
import type { Layout, Point } from "./layout";

const HEAD_LENGTH = 7;

export function Drawing({ diagram, layout }: { diagram: Diagram; layout: Layout }) {
  const [pointedAt, setPointedAt] = useState<string | null>(null);
  // In reading order, so that the Tab key follows the dependencies.
  const placed = diagram.boxes
    .flatMap((box) => {
      const place = layout.boxes.get(box.entity.id);
      return place ? [{ box, ...place }] : [];
    })
    .sort((a, b) => a.x - b.x || a.y - b.y);
  return (
    <>
      <svg width={layout.width} height={layout.height} aria-hidden="true">
        {diagram.arrows.map((arrow) => (
          <Line
            key={arrow.id}
            arrow={arrow}
            route={layout.routes.get(arrow.id) ?? []}
            faded={pointedAt !== null && pointedAt !== arrow.from && pointedAt !== arrow.to}
          />
        ))}
      </svg>
      {placed.map(({ box, x, y, width, height }) => (
        <div
          key={box.entity.id}
          class="crosswire-slot"
          style={{ left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` }}
          onPointerEnter={() => setPointedAt(box.entity.id)}
          onPointerLeave={() => setPointedAt(null)}
        >
          <Card box={box} />
        </div>
      ))}
    </>
  );
}

function Line({ arrow, route, faded }: { arrow: Arrow; route: Point[]; faded: boolean }) {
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
    faded && "is-faded",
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
