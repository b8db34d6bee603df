import { signal } from "@preact/signals";
import {
  type Endpoint,
  type FindingsChanged,
  type HealthReply,
  type Method,
  type Params,
  PROTOCOL_MISMATCH,
  type Reply,
  type StatusReply,
} from "../protocol";
import { messageOf } from "../wording";
import { Connection, errorCode, type Push } from "./connection";
import { findEndpoint, findProgram, thisSystem } from "./discovery";
import { SidecarProcess } from "./process";

export type SidecarState =
  | { name: "starting" }
  | { name: "connected" }
  | { name: "missing" }
  | { name: "mismatch"; version: string }
  | { name: "crashed"; reason: string; failures: number };

export interface FindingsReceiver {
  reset(health: HealthReply): void;
  apply(change: FindingsChanged): void;
}

const LOOK_AGAIN_MS = 3_000;
const STABLE_AFTER_MS = 60_000;
const LOG_LENGTH = 20_000;

export function retryDelayMs(failures: number): number {
  return Math.min(500 * 2 ** (failures - 1), 60_000);
}

function tierStates(status: StatusReply | null): string | undefined {
  return status?.tiers.map(({ state }) => state).join();
}

/** Keeps a sidecar running for the vault and a connection open to it, and catches up after every gap. */
export class Sidecar {
  readonly state = signal<SidecarState>({ name: "starting" });
  readonly status = signal<StatusReply | null>(null);
  readonly log = signal("");
  /** Whether the findings at hand are those of the sidecar that is connected now. */
  readonly caughtUp = signal(false);
  /** How often each topic has changed. A view that reads one asks again when it rises. */
  readonly revisions = { graph: signal(0), findings: signal(0), similar: signal(0), tiers: signal(0) };

  private process: SidecarProcess | null = null;
  private lastExit: Promise<void> | undefined;
  private connection: Connection | null = null;
  private attempt = new AbortController();
  private retryTimer: number | undefined;
  private failures = 0;

  constructor(
    readonly vault: string,
    private readonly programSetting: () => string,
    private readonly findings: FindingsReceiver,
  ) {}

  get connected(): boolean {
    return this.state.value.name === "connected";
  }

  /** Starts, or starts afresh. */
  start(): void {
    this.stop();
    this.failures = 0;
    this.state.value = { name: "starting" };
    this.attempt = new AbortController();
    void this.run(this.attempt.signal);
  }

  stop(): void {
    this.attempt.abort();
    window.clearTimeout(this.retryTimer);
    this.disconnect();
    this.stopProcess();
  }

  async call<M extends Method>(method: M, params: Params<M>): Promise<Reply<M>> {
    if (!this.connection || this.state.peek().name !== "connected") throw new Error("The sidecar is not running.");
    return this.connection.call(method, params);
  }

  private async run(stopped: AbortSignal): Promise<void> {
    const began = Date.now();
    const outcome = await this.connectOnce(stopped).catch((error: unknown) => messageOf(error));
    if (stopped.aborted) return;
    this.disconnect();

    let delay = LOOK_AGAIN_MS;
    if (typeof outcome === "string") {
      const wasStable = this.connected && Date.now() - began > STABLE_AFTER_MS;
      // A sidecar that only dropped the connection is dialled again; one that cannot be reached is replaced.
      if (!this.connected) this.stopProcess();
      this.failures = wasStable ? 1 : this.failures + 1;
      this.state.value = { name: "crashed", reason: outcome, failures: this.failures };
      delay = retryDelayMs(this.failures);
    } else {
      this.stopProcess();
      if (this.state.value.name !== outcome.name) this.state.value = outcome;
      if (outcome.name === "mismatch") return;
    }
    this.retryTimer = window.setTimeout(() => void this.run(stopped), delay);
  }

  /** Lasts as long as the connection. Gives the state in which that leaves us, or what went wrong. */
  private async connectOnce(stopped: AbortSignal): Promise<SidecarState | string> {
    // Until the last one has gone, it would be taken for somebody else's.
    await this.lastExit;
    const reached = (await this.attach(stopped)) ?? (await this.launch(stopped));
    if (!(reached instanceof Connection)) return reached;
    stopped.throwIfAborted();
    await this.catchUp(reached, stopped);
    await reached.closed;
    return "The connection to it closed.";
  }

  /** Tried before the program, which under Flatpak may be in sight and yet unable to run. */
  private async attach(stopped: AbortSignal): Promise<Connection | SidecarState | null> {
    const endpoint = this.process?.running ? null : await findEndpoint(thisSystem(), this.vault);
    return endpoint && this.greet(endpoint, stopped).catch(() => null);
  }

  private async launch(stopped: AbortSignal): Promise<Connection | SidecarState> {
    if (!this.process?.running) {
      const program = await findProgram(thisSystem(), this.programSetting());
      stopped.throwIfAborted();
      if (!program) return { name: "missing" };
      this.appendToLog(`Starting ${program}\n`);
      this.process = new SidecarProcess(program, this.vault, (text) => this.appendToLog(text));
    }
    return this.greet(await this.process.endpoint, stopped);
  }

  private async greet(endpoint: Endpoint, stopped: AbortSignal): Promise<Connection | SidecarState> {
    stopped.throwIfAborted();
    this.disconnect();
    const connection = new Connection(endpoint, (push) => !stopped.aborted && this.receive(push));
    this.connection = connection;
    try {
      await connection.hello();
      return connection;
    } catch (error) {
      if (errorCode(error) === PROTOCOL_MISMATCH) return { name: "mismatch", version: endpoint.version };
      throw error;
    }
  }

  private async catchUp(connection: Connection, stopped: AbortSignal): Promise<void> {
    this.state.value = { name: "connected" };
    this.status.value = await connection.call("status", {});
    await connection.call("rescan", {});
    const health = await connection.call("health", { wait: false });
    stopped.throwIfAborted();
    this.findings.reset(health);
    this.caughtUp.value = true;
  }

  private receive(push: Push): void {
    switch (push.method) {
      case "status.changed":
        if (tierStates(push.params) !== tierStates(this.status.value)) this.revisions.tiers.value++;
        this.status.value = push.params;
        break;
      case "graph.changed":
        this.revisions.graph.value++;
        break;
      case "similar.changed":
        this.revisions.similar.value++;
        break;
      case "findings.changed":
        // An earlier change is part of the snapshot that is on its way.
        if (this.caughtUp.value) this.findings.apply(push.params);
        this.revisions.findings.value++;
        break;
    }
  }

  private appendToLog(text: string): void {
    this.log.value = (this.log.value + text).slice(-LOG_LENGTH);
  }

  private disconnect(): void {
    this.connection?.close();
    this.connection = null;
    this.caughtUp.value = false;
    this.status.value = null;
  }

  private stopProcess(): void {
    this.process?.stop();
    this.lastExit = this.process?.exit ?? this.lastExit;
    this.process = null;
  }
}
