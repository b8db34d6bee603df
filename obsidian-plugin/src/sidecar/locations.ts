// Where the sidecar and its files are on each system. Pure, so that every system is tested on any.
import { posix, win32 } from "node:path";

export interface System {
  platform: string;
  home: string;
  env: Record<string, string | undefined>;
}

const PROGRAM_NAME = "crosswire";

function pathsOf(system: System) {
  return system.platform === "win32" ? win32 : posix;
}

/** Windows can start only an `.exe` without a shell. */
export function programFileName(system: System): string {
  return system.platform === "win32" ? `${PROGRAM_NAME}.exe` : PROGRAM_NAME;
}

/** What `platformdirs.user_cache_dir` may have given the sidecar, likeliest first. */
export function cacheFolders(system: System): string[] {
  const { platform, home, env } = system;
  if (env.CROSSWIRE_HOME) return [env.CROSSWIRE_HOME];
  if (platform === "win32") {
    return [win32.join(env.LOCALAPPDATA ?? win32.join(home, "AppData", "Local"), PROGRAM_NAME, "Cache")];
  }
  // Flatpak gives the app a cache of its own, which is not the one that the user's terminal has.
  const chosen = [env.XDG_CACHE_HOME, env.HOST_XDG_CACHE_HOME];
  return [...chosen, posix.join(home, platform === "darwin" ? "Library/Caches" : ".cache")]
    .filter((folder): folder is string => folder !== undefined && posix.isAbsolute(folder))
    .map((folder) => posix.join(folder, PROGRAM_NAME));
}

/** The file in which `crosswire install` names the program. */
export function programPointer(system: System): string {
  const paths = pathsOf(system);
  return paths.join(system.env.CROSSWIRE_HOME || paths.join(system.home, ".config", PROGRAM_NAME), "program");
}

/** PATH, then the folders that an app started from the Dock or a launcher does not have in its PATH. */
export function usualPrograms(system: System): string[] {
  const { platform, home, env } = system;
  const paths = pathsOf(system);
  const onPath = (env.PATH ?? "").split(paths.delimiter).map(unquoted);
  const shared = platform === "win32" ? [] : ["/opt/homebrew/bin", "/usr/local/bin"];
  return [...onPath, paths.join(home, ".local", "bin"), ...shared]
    .filter((folder) => paths.isAbsolute(folder))
    .map((folder) => paths.join(folder, programFileName(system)));
}

/**
 * The program that the user's setting names, or null. Its name has to be the sidecar's: the setting is applied as it
 * is typed, and half a path must not start some other program.
 */
export function chosenProgram(system: System, setting: string): string | null {
  const paths = pathsOf(system);
  const path = unquoted(setting.trim()).replace(/^~(?=[/\\])/, () => system.home);
  const isSidecar = paths.basename(path).toLowerCase() === programFileName(system);
  return paths.isAbsolute(path) && isSidecar ? paths.normalize(path) : null;
}

function unquoted(path: string): string {
  return path.replace(/^(["'])(.*)\1$/, "$2");
}
