// Does in Node what the host page cannot: files and processes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { access, mkdir, readdir, readFile, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";

export async function writeWithFolders(file, text) {
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, text);
}

export function isRunning(child) {
  return child.pid !== undefined && child.exitCode === null && child.signalCode === null;
}

export async function killAndWait(child) {
  if (!isRunning(child)) return;
  child.kill("SIGKILL");
  await once(child, "exit");
}

/** Gives the list that will hold every process that the page starts. */
export async function connectBridge(page) {
  const children = [];
  const tell = (...message) => page.evaluate((args) => window.fromChild(...args), message).catch(() => {});
  const calls = {
    ...{ access, readdir, readFile, realpath, rename, rm, writeFile: writeWithFolders },
    stat: (file) => stat(file).then((about) => ({ size: about.size, isFile: about.isFile() })),
    spawn(id, program, args, options) {
      const child = spawn(program, args, options);
      children[id] = child;
      for (const stream of ["stdout", "stderr"]) {
        child[stream].setEncoding("utf8").on("data", (text) => tell(id, stream, "data", [text]));
      }
      child.stdin.on("error", ({ message }) => tell(id, "stdin", "error", [{ message }]));
      child.on("error", ({ message }) => tell(id, null, "error", [{ message }]));
      for (const event of ["exit", "close"]) child.on(event, (...outcome) => tell(id, null, event, outcome));
    },
    endInput: (id) => void children[id].stdin.end(),
    kill: (id, signal) => void children[id].kill(signal),
  };
  await page.exposeFunction("bridge", (name, ...args) => calls[name](...args));
  return children;
}
