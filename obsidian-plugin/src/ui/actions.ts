import { Notice } from "obsidian";
import { messageOf } from "../wording";

/** Runs what the user asked for, and tells them if it fails. */
export function attempt(action: () => Promise<unknown>): void {
  action().catch((error: unknown) => new Notice(`Crosswire: ${messageOf(error)}`));
}

export function copy(text: string): void {
  attempt(async () => {
    await activeWindow.navigator.clipboard.writeText(text);
    new Notice("Copied.", 1_500);
  });
}
