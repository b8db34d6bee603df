import type { HoverParent } from "obsidian";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { noteAt, openPlace } from "../navigation";
import type { Entity } from "../protocol";
import { shortIdOf, titleOf } from "../wording";
import { Icon, StatusBadge } from "./controls";
import { useCrosswire } from "./mount";
import type { Place } from "./outside-file";

export const HOVER_SOURCE = "crosswire";

const MIDDLE_BUTTON = 1;
const CODE_TYPES: readonly Entity["type"][] = ["repository", "file", "module", "class", "function", "chunk"];

export function placeOf({ type, path, line }: Pick<Entity, "type" | "path" | "line">): Place | null {
  return path === null ? null : { path, line, origin: CODE_TYPES.includes(type) ? "repository" : "vault" };
}

interface PlaceLinkProps {
  /** Null for something that is not on this computer. */
  place: Place | null;
  class?: string;
  onOpen?: () => void;
  children: ComponentChildren;
}

/** Behaves as Obsidian's own links do: modifier keys, middle click, page preview, and dragging into a note. */
export function PlaceLink({ place, class: className = "crosswire-row", onOpen, children }: PlaceLinkProps) {
  const crosswire = useCrosswire();
  const hoverParent = useRef<HoverParent>({ hoverPopover: null });
  if (!place) return <div class={className}>{children}</div>;

  const { workspace, fileManager } = crosswire.app;
  const note = noteAt(crosswire, place);
  const open = (event: MouseEvent | KeyboardEvent) => {
    event.preventDefault();
    onOpen?.();
    void openPlace(crosswire, place, event);
  };
  const preview = (event: MouseEvent) =>
    workspace.trigger("hover-link", {
      event,
      source: HOVER_SOURCE,
      hoverParent: hoverParent.current,
      targetEl: event.currentTarget,
      linktext: note?.path,
      sourcePath: "",
    });
  const drag = (event: DragEvent) => {
    const link = note && fileManager.generateMarkdownLink(note, crosswire.openNote.value ?? "");
    if (link) event.dataTransfer?.setData("text/plain", link);
  };
  return (
    <div
      class={className}
      role="link"
      tabIndex={0}
      draggable={note !== null}
      onClick={open}
      onAuxClick={(event) => event.button === MIDDLE_BUTTON && open(event)}
      onKeyDown={(event) => event.key === "Enter" && open(event)}
      onMouseOver={note ? preview : undefined}
      onDragStart={drag}
    >
      {children}
    </div>
  );
}

/** The path and line. When space is short the folder gives way first. */
export function Location({ place, label }: { place: Place; label?: string }) {
  const crosswire = useCrosswire();
  const nameAt = place.path.lastIndexOf("/") + 1;
  const name = place.path.slice(nameAt);
  const labelAdds = label && label !== place.path && !name.toLowerCase().startsWith(label.toLowerCase());
  return (
    <div class="crosswire-location">
      {labelAdds && <span class="crosswire-label">{label} · </span>}
      <span class="crosswire-file">{name}</span>
      {place.line ? <span>:{place.line}</span> : null}
      {!noteAt(crosswire, place) && <Icon name="external-link" />}
      {nameAt > 0 && (
        <span class="crosswire-folder">
          <span>{place.path.slice(0, nameAt - 1)}</span>
        </span>
      )}
    </div>
  );
}

interface EntityRowProps {
  entity: Entity;
  details: string[];
}

export function EntityRow({ entity, details }: EntityRowProps) {
  const [id, title] = [shortIdOf(entity), titleOf(entity)];
  return (
    <li>
      <PlaceLink place={placeOf(entity)}>
        <div class="crosswire-row-head">
          <span class="crosswire-title">{title}</span>
          <StatusBadge status={entity.status} />
        </div>
        <div class="crosswire-detail">{(id && id !== title ? [id, ...details] : details).join(" · ")}</div>
      </PlaceLink>
    </li>
  );
}
