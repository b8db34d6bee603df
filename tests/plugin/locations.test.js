import { execFileSync } from "node:child_process";
import { chmod, mkdir, mkdtemp, rm } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findProgram } from "../../obsidian-plugin/src/sidecar/discovery";
import { parseEndpoint } from "../../obsidian-plugin/src/sidecar/endpoint";
import { cacheFolders, chosenProgram, usualPrograms } from "../../obsidian-plugin/src/sidecar/locations";
import { quotedForShell } from "../../obsidian-plugin/src/ui/shell-quoting";
import { writeWithFolders } from "./support/bridge.js";

const mac = { platform: "darwin", home: "/Users/ada", env: { PATH: "/usr/bin:.::bin" } };
const linux = { platform: "linux", home: "/home/ada", env: {} };
const windows = {
  platform: "win32",
  home: "C:\\Users\\Ada",
  env: { PATH: '"C:\\Program Files\\Python\\Scripts";.', LOCALAPPDATA: "D:\\Local" },
};
const posixTest = test.skipIf(process.platform === "win32");

test("the cache folder is the one that Python's platformdirs names on this system", () => {
  const script = "import platformdirs; print(platformdirs.user_cache_dir('crosswire', appauthor=False))";
  const env = { ...process.env, CROSSWIRE_HOME: "" };
  const expected = execFileSync("python", ["-c", script], { encoding: "utf8", env }).trim();
  expect(cacheFolders({ platform: process.platform, home: homedir(), env })[0]).toBe(expected);
});

test.each([
  [mac, ["/Users/ada/Library/Caches/crosswire"]],
  [windows, ["D:\\Local\\crosswire\\Cache"]],
  [{ ...linux, env: { XDG_CACHE_HOME: "/flatpak" } }, ["/flatpak/crosswire", "/home/ada/.cache/crosswire"]],
  [{ ...linux, env: { XDG_CACHE_HOME: "relative" } }, ["/home/ada/.cache/crosswire"]],
  [{ ...linux, env: { CROSSWIRE_HOME: "/own" } }, ["/own"]],
])("cache folders: %j", (system, folders) => expect(cacheFolders(system)).toEqual(folders));

test("the search for the program goes beyond a minimal PATH, and never into a relative folder", () => {
  expect(usualPrograms(mac)).toEqual([
    "/usr/bin/crosswire",
    "/Users/ada/.local/bin/crosswire",
    "/opt/homebrew/bin/crosswire",
    "/usr/local/bin/crosswire",
  ]);
  expect(usualPrograms(windows)).toEqual([
    "C:\\Program Files\\Python\\Scripts\\crosswire.exe",
    "C:\\Users\\Ada\\.local\\bin\\crosswire.exe",
  ]);
});

test.each([
  [mac, " ~/venv/bin/crosswire ", "/Users/ada/venv/bin/crosswire"],
  [mac, "bin/crosswire", null],
  [mac, "/usr/bin/cc", null],
  [windows, '"C:\\My tools\\Crosswire.EXE"', "C:\\My tools\\Crosswire.EXE"],
  [windows, "C:\\tools\\crosswire.cmd", null],
])("the path setting: %j %s", (system, setting, program) => expect(chosenProgram(system, setting)).toBe(program));

posixTest("the program recorded by `crosswire install` comes before PATH, unless it is gone", async () => {
  const home = await mkdtemp(join(tmpdir(), "crosswire-plugin-"));
  onTestFinished(() => rm(home, { recursive: true }));
  const [recorded, onPath] = ["venv/crosswire", "bin/crosswire"].map((path) => join(home, path));
  for (const program of [recorded, onPath]) await writeWithFolders(program, "").then(() => chmod(program, 0o755));
  await writeWithFolders(join(home, "program"), `${recorded}\n`);
  const system = { platform: process.platform, home, env: { PATH: join(home, "bin"), CROSSWIRE_HOME: home } };

  expect(await findProgram(system, "")).toBe(recorded);
  expect(await findProgram(system, onPath)).toBe(onPath);
  await rm(recorded);
  expect(await findProgram(system, "")).toBe(onPath);
  await mkdir(recorded);
  expect(await findProgram(system, recorded), "a folder of that name").toBeNull();
});

test("only an endpoint on this computer is read as one", () => {
  const endpoint = (url) => JSON.stringify({ url, token: "t" });
  expect(parseEndpoint(endpoint("ws://127.0.0.1:1/rpc"))).toEqual({ url: "ws://127.0.0.1:1/rpc", token: "t" });
  for (const line of [endpoint("ws://127.0.0.1.invalid/"), "null", '{"url":', "Usage: crosswire"]) {
    expect(parseEndpoint(line)).toBeNull();
  }
});

posixTest("a vault's path stays one argument in a command to paste", () => {
  const path = '/home/ada/Ada\'s $HOME `notes` "x"';
  expect(execFileSync("sh", ["-c", `printf %s ${quotedForShell(path, "linux")}`], { encoding: "utf8" })).toBe(path);
  expect(quotedForShell("C:\\My vault", "win32")).toBe('"C:\\My vault"');
  expect(quotedForShell("C:\\Ada's $vault", "win32")).toBe("'C:\\Ada''s $vault'");
});
