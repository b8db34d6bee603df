import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { homedir } from "node:os";
import type { Endpoint } from "../protocol";
import { parseEndpoint } from "./endpoint";

const START_TIMEOUT_MS = 60_000;
const EXIT_GRACE_MS = 5_000;

/** One run of `crosswire serve`. It ends when its input closes, and so also when Obsidian is killed. */
export class SidecarProcess {
  readonly endpoint: Promise<Endpoint>;
  readonly exit: Promise<void>;
  private readonly child: ChildProcessWithoutNullStreams;
  private exited = false;
  private killTimer: number | undefined;

  constructor(program: string, vault: string, onLog: (text: string) => void) {
    this.child = spawn(program, ["serve", "--vault", vault, "--exit-with-stdin"], {
      // Not the vault: Windows looks for programs in the working folder, and keeps it from being renamed.
      cwd: homedir(),
      env: { ...process.env, PYTHONUTF8: "1", NO_COLOR: "1" },
      windowsHide: true,
    });
    this.child.stderr.setEncoding("utf8").on("data", onLog);
    this.child.stdin.on("error", (error) => onLog(`${error.message}\n`));
    this.exit = new Promise((resolve) => {
      const onExit = () => {
        this.exited = true;
        window.clearTimeout(this.killTimer);
        resolve();
      };
      // A program that could not be started has no exit, and one whose children keep its pipes is late to close.
      this.child.on("exit", onExit).on("close", onExit);
    });
    this.endpoint = this.readEndpoint();
  }

  get running(): boolean {
    return !this.exited;
  }

  stop(): void {
    if (this.exited || this.killTimer !== undefined) return;
    // On Windows a kill allows no clean-up, so it comes last.
    this.child.stdin.end();
    this.killTimer = window.setTimeout(() => this.child.kill("SIGKILL"), EXIT_GRACE_MS);
  }

  private readEndpoint(): Promise<Endpoint> {
    let timer: number;
    return new Promise<Endpoint>((resolve, reject) => {
      let unfinishedLine = "";
      this.child.stdout.setEncoding("utf8").on("data", (text: string) => {
        const lines = (unfinishedLine + text).split("\n");
        unfinishedLine = lines.pop() ?? "";
        const endpoint = lines.map(parseEndpoint).find(Boolean);
        if (endpoint) resolve(endpoint);
      });
      this.child.on("error", (error) => reject(new Error(`It could not be started: ${error.message}.`)));
      this.child.on("close", (code, signal) => reject(new Error(`It exited with ${signal ?? `code ${code}`}.`)));
      timer = window.setTimeout(() => reject(new Error("It did not start within a minute.")), START_TIMEOUT_MS);
    }).finally(() => window.clearTimeout(timer));
  }
}
