import { noteAt } from "../navigation";
import { useCrosswire } from "./mount";

/** `path` is the sidecar's. Null also when the open file is an image, a canvas or the like. */
export function useOpenNote(): { path: string; name: string } | null {
  const crosswire = useCrosswire();
  const path = crosswire.openNote.value;
  const file = path && noteAt(crosswire, { path });
  return file ? { path, name: file.basename } : null;
}
