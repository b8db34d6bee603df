// Finds the sidecar's program, or a sidecar that is running. Nothing here is read from the vault, which may be a
// stranger's.
import { access, constants, readFile, realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Endpoint } from "../protocol";
import { parseEndpoint } from "./endpoint";
import { cacheFolders, chosenProgram, type System, usualPrograms } from "./locations";

export function thisSystem(): System {
  return { platform: process.platform, home: homedir(), env: process.env };
}

export async function findProgram(system: System, setting: string): Promise<string | null> {
  const candidates = setting.trim()
    ? [chosenProgram(system, setting)]
    : [...(await readFromCaches(system, "program")).map((path) => path.trim()), ...usualPrograms(system)];
  for (const candidate of candidates) {
    if (candidate && (await isExecutable(candidate))) return candidate;
  }
  return null;
}

/** The endpoint that a sidecar left for this vault. A killed sidecar leaves it behind. */
export async function findEndpoint(system: System, vault: string): Promise<Endpoint | null> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(await realpath(vault)));
  const key = Array.from(new Uint8Array(digest, 0, 8), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const texts = await readFromCaches(system, join("vaults", key, "sidecar.json"));
  return texts.map(parseEndpoint).find(Boolean) ?? null;
}

async function readFromCaches(system: System, file: string): Promise<string[]> {
  const reads = await Promise.allSettled(cacheFolders(system).map((folder) => readFile(join(folder, file), "utf8")));
  return reads.flatMap((read) => (read.status === "fulfilled" ? [read.value] : []));
}

function isExecutable(path: string): Promise<boolean> {
  return access(path, constants.X_OK).then(
    () => true,
    () => false,
  );
}
