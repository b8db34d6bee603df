// Finds the sidecar's program, or a sidecar that is running. Nothing here is read from the vault, which may be a
// stranger's.
import { access, constants, readFile, realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Endpoint } from "../protocol";
import { parseEndpoint } from "./endpoint";
import { cacheFolders, chosenProgram, programPointer, type System, usualPrograms } from "./locations";

export function thisSystem(): System {
  return { platform: process.platform, home: homedir(), env: process.env };
}

export async function findProgram(system: System, setting: string): Promise<string | null> {
  const candidates = setting.trim()
    ? [chosenProgram(system, setting)]
    : [(await textOf(programPointer(system))).trim(), ...usualPrograms(system)];
  for (const candidate of candidates) {
    if (candidate && (await isProgram(candidate))) return candidate;
  }
  return null;
}

/** The endpoint that a sidecar left for this vault. A killed sidecar leaves it behind. */
export async function findEndpoint(system: System, vault: string): Promise<Endpoint | null> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(await realpath(vault)));
  const key = Array.from(new Uint8Array(digest, 0, 8), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const texts = await Promise.all(
    cacheFolders(system).map((cache) => textOf(join(cache, "vaults", key, "sidecar.json"))),
  );
  return texts.map(parseEndpoint).find(Boolean) ?? null;
}

function textOf(file: string): Promise<string> {
  return readFile(file, "utf8").catch(() => "");
}

/** A folder counts as executable too, and a clone of Crosswire has the program's name. */
function isProgram(path: string): Promise<boolean> {
  return Promise.all([stat(path), access(path, constants.X_OK)]).then(
    ([about]) => about.isFile(),
    () => false,
  );
}
