import { useEffect, useState } from "preact/hooks";
import type { Diagram } from "./diagram";
import type { Layout, LayoutRequest } from "./layout";

/** How hard each kind of line draws its ends together. */
const PULL = { dependency: 8, part: 8, file: 1 };

/** Lays the diagram out in a worker, since a large one takes seconds. The old layout stands until then. */
export function useLayout({ boxes, arrows }: Diagram): { layout?: Layout; failure?: string } {
  const [result, setResult] = useState<{ layout?: Layout; failure?: string }>({});
  const request: LayoutRequest = {
    boxes: boxes.map(({ entity, width, height }) => ({ id: entity.id, width, height })),
    arrows: arrows.map(({ id, from, to, kind }) => ({ id, from, to, weight: PULL[kind] })),
  };
  useEffect(() => {
    const url = URL.createObjectURL(new Blob([LAYOUT_WORKER_SOURCE], { type: "text/javascript" }));
    const worker = new Worker(url);
    const stop = () => {
      worker.terminate();
      URL.revokeObjectURL(url);
    };
    worker.addEventListener("message", (event: MessageEvent<Layout>) => {
      setResult({ layout: event.data });
      stop();
    });
    worker.addEventListener("error", (event) => setResult({ failure: event.message || "The layout failed." }));
    worker.postMessage(request);
    return stop;
  }, [JSON.stringify(request)]);
  return result;
}
