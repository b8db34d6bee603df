import { effect, type ReadonlySignal, signal } from "@preact/signals";
import type { Method, Params, Reply } from "../protocol";
import type { Sidecar } from "./sidecar";

/** Both are absent until the first answer. */
export interface Answer<M extends Method> {
  reply?: Reply<M>;
  error?: unknown;
}

export type Topic = keyof Sidecar["revisions"];

const PAUSE_MS = 150;

/** A request that is repeated whenever one of its topics changes, with never more than one under way. */
export class LiveQuery<M extends Method> {
  private readonly latest = signal<Answer<M>>({});
  readonly answer: ReadonlySignal<Answer<M>> = this.latest;

  constructor(
    private readonly sidecar: Sidecar,
    private readonly method: M,
    private readonly params: Params<M>,
    private readonly topics: readonly Topic[],
  ) {}

  /** Keeps `answer` current until the returned function is called. */
  follow(): () => void {
    let following = true;
    let busy = false;
    let outdated = false;
    let timer: number | undefined;

    const ask = async () => {
      busy = true;
      outdated = false;
      const answer = await this.sidecar.call(this.method, this.params).then(
        (reply) => ({ reply }),
        (error: unknown) => ({ error }),
      );
      if (!following) return;
      this.latest.value = answer;
      timer = window.setTimeout(() => {
        busy = false;
        if (outdated) void ask();
      }, PAUSE_MS);
    };

    const unsubscribe = effect(() => {
      for (const topic of this.topics) void this.sidecar.revisions[topic].value;
      outdated = this.sidecar.caughtUp.value;
      if (outdated && !busy) void ask();
    });
    return () => {
      following = false;
      unsubscribe();
      window.clearTimeout(timer);
    };
  }
}
