// What a view shows until the sidecar can answer: each state, and what to do about it.
import type { ComponentChildren } from "preact";
import type { Method, Reply, TierStatus } from "../protocol";
import { conditionOf } from "../sidecar/condition";
import type { Answer } from "../sidecar/live-query";
import { retryDelayMs } from "../sidecar/sidecar";
import { counted, messageOf, tierName } from "../wording";
import { copy } from "./actions";
import { IconButton, Message } from "./controls";
import { showLog } from "./log";
import { useCrosswire } from "./mount";
import { quotedForShell } from "./shell-quoting";

const LOG_TAIL_LINES = 6;

export function WhenReady({ children }: { children: ComponentChildren }) {
  const condition = conditionOf(useCrosswire().sidecar);
  if (!condition) return <>{children}</>;
  return (
    <div class="crosswire-scroll">
      <Message icon={condition.icon} title={condition.summary} tone={condition.tone}>
        <Advice />
      </Message>
    </div>
  );
}

interface AnsweredProps<M extends Method> {
  answer: Answer<M>;
  children: (reply: Reply<M>) => ComponentChildren;
}

export function Answered<M extends Method>({ answer: { reply, error }, children }: AnsweredProps<M>) {
  return reply ? <>{children(reply)}</> : <Unanswered error={error} />;
}

/** Blank while waiting: an answer takes milliseconds, and a spinner would only flash. */
export function Unanswered({ error }: { error: unknown }) {
  if (!error) return <div aria-busy="true" />;
  return (
    <Message icon="alert-circle" title="No answer" tone="trouble">
      <p>{messageOf(error)}</p>
    </Message>
  );
}

export function Copyable({ text }: { text: string }) {
  return (
    <div class="crosswire-copyable">
      <pre class="crosswire-code">{text}</pre>
      <IconButton icon="copy" label="Copy" onClick={() => copy(text)} />
    </div>
  );
}

export function TierProgress({ tier: { name, state, done, total, detail } }: { tier: TierStatus }) {
  return (
    <label class="crosswire-progress">
      <span>{(state === "downloading" && detail) || `Indexing: ${tierName(name)}`}</span>
      {total > 0 && <span>{Math.floor((100 * done) / total)}%</span>}
      {total > 0 ? <progress value={done} max={total} /> : <progress />}
    </label>
  );
}

/** The one stage to show progress for, since several wait at once: a download, else one that has begun. */
export function foremost(tiers: readonly TierStatus[]): TierStatus | undefined {
  const working = tiers.filter(({ state }) => state === "working");
  return tiers.find(({ state }) => state === "downloading") ?? working.find(({ done }) => done > 0) ?? working[0];
}

function Advice() {
  const crosswire = useCrosswire();
  const { sidecar, settings, version } = crosswire;
  const state = sidecar.state.value;
  const vault = quotedForShell(sidecar.vault, process.platform);
  const retry = (label: string) => (
    <button class="mod-cta" onClick={() => sidecar.start()}>
      {label}
    </button>
  );
  const wayOutOfSandbox = (process.env.FLATPAK_ID ?? process.env.SNAP) && (
    <>
      <p>A Flatpak or Snap app may be unable to start it. If so, leave this running in a terminal:</p>
      <Copyable text={`crosswire serve --vault ${vault}`} />
    </>
  );

  switch (state.name) {
    case "starting":
      return null;
    case "connected": {
      const tier = foremost(sidecar.status.value?.tiers ?? []);
      return tier ? <TierProgress tier={tier} /> : null;
    }
    case "missing":
      return (
        <>
          {settings.program && (
            <p>
              There is no program at <code>{settings.program}</code>. Correct or clear that path in the settings.
            </p>
          )}
          <p>
            Crosswire reads your plans with a small program that runs on this computer. It needs Python 3.11 or later.
            In a clone of the Crosswire repository, run:
          </p>
          <Copyable text={`${process.platform === "win32" ? "py" : "python3"} scripts/start.py ${vault}`} />
          <p>If it is installed already, this tells the plugin where:</p>
          <Copyable text={`crosswire install ${vault}`} />
          {wayOutOfSandbox}
          <p>Crosswire connects by itself as soon as it is there.</p>
        </>
      );
    case "mismatch":
      return (
        <>
          <p>
            The plugin is version {version} and the sidecar is version {state.version}, and they do not understand each
            other. End any sidecar left from before an update, install the matching plugin, and reload Obsidian:
          </p>
          <Copyable text={`crosswire stop --vault ${vault}\ncrosswire install ${vault}`} />
          {retry("Try again")}
        </>
      );
    case "crashed":
      return (
        <>
          <p>
            {state.reason} Trying again within {counted(Math.ceil(retryDelayMs(state.failures) / 1000), "second")}.
          </p>
          {sidecar.log.value && (
            <pre class="crosswire-code">
              {sidecar.log.value.trimEnd().split("\n").slice(-LOG_TAIL_LINES).join("\n")}
            </pre>
          )}
          <div class="crosswire-buttons">
            {retry("Restart now")}
            <button onClick={() => showLog(crosswire)}>Show log</button>
          </div>
          {wayOutOfSandbox}
          <p>For a diagnosis, run:</p>
          <Copyable text={`crosswire doctor --vault ${vault}`} />
        </>
      );
  }
}
