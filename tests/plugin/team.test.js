import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { writeWithFolders } from "./support/bridge.js";
import { count, openWindow, text } from "./support/fixtures.js";
import { task } from "./support/notes.js";
import { Obsidian } from "./support/obsidian.js";
import { ROOT } from "./support/paths.js";

const run = promisify(execFile);
const INSTALL_TIMEOUT_MS = 400_000;

const SERVE_FALKORDB = `
import sys, tempfile
from pathlib import Path
from scripts import graph_servers
try:
    with tempfile.TemporaryDirectory() as folder, graph_servers.falkordb(Path(folder)) as server:
        print(server.url, flush=True)
        sys.stdin.read()
except graph_servers.ServerMissingError as error:
    print(error)
`;

/** Gives its URL, or why it cannot be had. */
async function startFalkorDB() {
  const server = spawn("python", ["-c", SERVE_FALKORDB], { cwd: ROOT, stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => void server.stdin.end());
  const [said] = await Promise.race([once(server.stdout, "data"), once(server, "close")]);
  return String(said).trim();
}

async function cloneOf(name, server, files) {
  const app = await Obsidian.withVault({ files });
  await run("git", ["init", "--quiet", app.vault]);
  await run("git", ["-C", app.vault, "remote", "add", "origin", "https://example.com/acme/shop.git"]);
  const settings = Object.entries({ name, server, vaults: [app.folder] });
  const toml = settings.map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`).join("");
  await writeWithFolders(join(app.env.CROSSWIRE_HOME, "team.toml"), toml);
  return app;
}

test(
  "an overlap with a teammate's vault names its source, and only our side opens",
  { timeout: INSTALL_TIMEOUT_MS },
  async ({ skip }) => {
    const server = await startFalkorDB();
    skip(!server.startsWith("falkor:") && !process.env.CI, server);
    expect(server).toMatch(/^falkor:/);
    const ana = await cloneOf("ana", server, { "pay.md": task("PAY-1", { title: "Refunds", files: ["src/pay.ts"] }) });
    onTestFinished(() => ana.close());
    await run("crosswire", ["sync", "--vault", ana.vault], { env: ana.env });

    const mine = (status) => task("SHOP-7", { title: "Gift cards", status, files: ["src/pay.ts"] });
    const app = await openWindow(await cloneOf("ben", server, { "cards.md": mine("in progress") }));
    await app.enable();
    await text(app.findings).toMatch(/Team overlap[^]*Gift cards[^]*Refunds[^]*ana\/.*: pay\.md/);
    await text(app.notices).toContain("Team overlap");
    await text(app.findings.getByRole("link")).not.toContain("Refunds");

    await app.command("restart");
    await count(app.findings).toBe(1);
    await app.save("cards.md", mine("done"));
    await count(app.findings).toBe(0);
    expect(await app.noticesRaised()).toBe(1);
  },
);
