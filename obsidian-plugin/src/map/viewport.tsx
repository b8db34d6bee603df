import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "../ui/controls";
import type { Box, Point, Size } from "./layout";

interface Camera extends Point {
  zoom: number;
}

const MIN_ZOOM = 0.1;
const MAX_ZOOM = 2;
const READABLE_ZOOM = 0.7;
const ZOOM_STEP = 1.25;
const MARGIN = 24;
const KEY_PANS: Record<string, Point | undefined> = {
  ArrowLeft: { x: 80, y: 0 },
  ArrowRight: { x: -80, y: 0 },
  ArrowUp: { x: 0, y: 80 },
  ArrowDown: { x: 0, y: -80 },
};
const KEY_ZOOMS: Record<string, number | undefined> = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP };

function fittingZoom(frame: Size, content: Size): number {
  const zoom = Math.min((frame.width - 2 * MARGIN) / content.width, (frame.height - 2 * MARGIN) / content.height);
  return Math.max(MIN_ZOOM, Math.min(1, zoom));
}

/** Centers what fits; otherwise comes as near to `target` as it can without showing a void. */
function framing(frame: Size, content: Size, zoom: number, target?: Box): Camera {
  const offset = (available: number, length: number, center: number) =>
    length * zoom <= available - 2 * MARGIN
      ? (available - length * zoom) / 2
      : Math.max(available - length * zoom - MARGIN, Math.min(MARGIN, available / 2 - center * zoom));
  return {
    x: offset(frame.width, content.width, target ? target.x + target.width / 2 : 0),
    y: offset(frame.height, content.height, target ? target.y + target.height / 2 : 0),
    zoom,
  };
}

interface ViewportProps {
  content: Size;
  /** What to show first when the whole would be too small to read. */
  start?: Box;
  children: ComponentChildren;
}

/** Pans and zooms by pointer, wheel and keys. It frames the content itself until the user takes over. */
export function Viewport({ content, start, children }: ViewportProps) {
  const element = useRef<HTMLDivElement>(null);
  const [frame, setFrame] = useState<Size | null>(null);
  const [chosen, setChosen] = useState<Camera | null>(null);
  const [movedTo, setMovedTo] = useState<Window>();

  useLayoutEffect(() => {
    const viewport = element.current;
    if (!viewport) return;
    // An observer reports only when its own window is drawn, and the map may be in another.
    const observer = new (viewport.win as typeof window).ResizeObserver(([entry]) => {
      if (entry?.contentRect.width) setFrame(entry.contentRect);
    });
    observer.observe(viewport);
    const stopFollowing = viewport.onWindowMigrated(setMovedTo);
    return () => {
      observer.disconnect();
      stopFollowing();
    };
  }, [movedTo]);

  const size = frame ?? content;
  const automatic = framing(size, content, Math.max(READABLE_ZOOM, fittingZoom(size, content)), start);
  const camera = chosen ?? automatic;
  const move = (change: (from: Camera) => Camera) => setChosen((from) => change(from ?? automatic));
  const pan = ({ x, y }: Point) => move((from) => ({ ...from, x: from.x + x, y: from.y + y }));
  const fit = () => setChosen(framing(size, content, fittingZoom(size, content)));
  const zoomBy = (factor: number, at: Point = { x: size.width / 2, y: size.height / 2 }) =>
    move(({ x, y, zoom: before }) => {
      const zoom = Math.max(MIN_ZOOM, Math.min(MAX_ZOOM, before * factor));
      return { x: at.x - ((at.x - x) * zoom) / before, y: at.y - ((at.y - y) * zoom) / before, zoom };
    });

  function onWheel(event: WheelEvent) {
    event.preventDefault();
    if (!event.ctrlKey && !event.metaKey) return pan({ x: -event.deltaX, y: -event.deltaY });
    const { left, top } = (event.currentTarget as HTMLElement).getBoundingClientRect();
    zoomBy(2 ** (-event.deltaY / 300), { x: event.clientX - left, y: event.clientY - top });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [step, factor] = [KEY_PANS[event.key], KEY_ZOOMS[event.key]];
    if (step) pan(step);
    else if (factor) zoomBy(factor);
    else if (event.key === "0") fit();
    else return;
    event.preventDefault();
  }

  function revealFocused(event: FocusEvent) {
    const [outer, focused] = [event.currentTarget as HTMLElement, event.target as HTMLElement];
    if (focused === outer || !focused.matches(":focus-visible")) return;
    const [view, box] = [outer.getBoundingClientRect(), focused.getBoundingClientRect()];
    const shift = (before: number, after: number) => Math.max(0, before + MARGIN) - Math.max(0, after + MARGIN);
    pan({
      x: shift(view.left - box.left, box.right - view.right),
      y: shift(view.top - box.top, box.bottom - view.bottom),
    });
  }

  return (
    <div class="crosswire-map-frame">
      <div
        ref={element}
        class="crosswire-viewport"
        tabIndex={0}
        onWheel={onWheel}
        onKeyDown={onKeyDown}
        onFocusIn={revealFocused}
        onPointerDown={({ target, currentTarget, pointerId }) =>
          target === currentTarget && currentTarget.setPointerCapture(pointerId)
        }
        onPointerMove={({ currentTarget, pointerId, movementX, movementY }) =>
          currentTarget.hasPointerCapture(pointerId) && pan({ x: movementX, y: movementY })
        }
      >
        {frame && (
          <div
            class="crosswire-canvas"
            style={{ transform: `translate(${camera.x}px, ${camera.y}px) scale(${camera.zoom})` }}
          >
            {children}
          </div>
        )}
      </div>
      <div class="crosswire-zoom">
        <IconButton icon="plus" label="Zoom in" onClick={() => zoomBy(ZOOM_STEP)} />
        <IconButton icon="minus" label="Zoom out" onClick={() => zoomBy(1 / ZOOM_STEP)} />
        <IconButton icon="maximize" label="Zoom to fit" onClick={fit} />
      </div>
    </div>
  );
}
