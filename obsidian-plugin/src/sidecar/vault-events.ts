import type { Component, Vault } from "obsidian";
import type { VaultEvent } from "../protocol";
import type { Sidecar } from "./sidecar";

const BATCH_SIZE = 2_000;

/** Sends a lone event at once; those that come while the sidecar is busy with it go together. */
export function streamVaultEvents(owner: Component, vault: Vault, sidecar: Sidecar): void {
  const waiting: VaultEvent[] = [];
  let sending = false;

  async function send(): Promise<void> {
    sending = true;
    while (waiting.length > 0) {
      const events = waiting.splice(0, BATCH_SIZE);
      // Nothing is lost: the sidecar also watches the disk, and every new connection begins with a rescan.
      await sidecar.call("vault.events", { events }).catch(() => undefined);
    }
    sending = false;
    // The sidecar says when vectors have changed, but likeness also rests on words, and without a model on them alone.
    sidecar.revisions.similar.value++;
  }

  function report(event: VaultEvent): void {
    if (!sidecar.connected) return;
    waiting.push(event);
    if (!sending) void send();
  }

  owner.registerEvent(vault.on("create", ({ path }) => report({ type: "create", path })));
  owner.registerEvent(vault.on("modify", ({ path }) => report({ type: "modify", path })));
  owner.registerEvent(vault.on("delete", ({ path }) => report({ type: "delete", path })));
  owner.registerEvent(vault.on("rename", ({ path }, oldPath) => report({ type: "rename", path, old_path: oldPath })));
}
