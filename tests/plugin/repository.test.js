import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/paths.js";

const json = (file) => JSON.parse(readFileSync(join(ROOT, file), "utf8"));

test("shared-schema/protocol.ts is what the schema generates", () => {
  const check = spawnSync(process.execPath, ["scripts/generate-types.js", "--check"], { cwd: ROOT, encoding: "utf8" });
  expect(check).toMatchObject({ status: 0, stderr: "" });
});

test("the manifest meets the community directory's rules, and has the sidecar's version", () => {
  const manifest = json("manifest.json");
  expect(manifest.id).toMatch(/^(?!.*obsidian)[a-z-]+(?<!plugin)$/);
  expect(manifest.description).toMatch(/^.{1,249}\.$/);
  expect(manifest.isDesktopOnly).toBe(true);
  expect(json("versions.json")[manifest.version]).toBe(manifest.minAppVersion);
  expect(json("package.json").version).toBe(manifest.version);
  expect(spawnSync("crosswire", ["--version"], { encoding: "utf8" }).stdout.trim()).toBe(
    `crosswire ${manifest.version}`,
  );
});
