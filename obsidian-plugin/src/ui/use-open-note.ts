import type { TFile } from "obsidian";
import { noteAt } from "../navigation";
import { useCrosswire } from "./mount";

/** Null also when the open file is an image, a canvas or the like. */
export function useOpenNote(): TFile | null {
  const crosswire = useCrosswire();
  const path = crosswire.openNote.value;
  return path === null ? null : noteAt(crosswire, { path });
}
