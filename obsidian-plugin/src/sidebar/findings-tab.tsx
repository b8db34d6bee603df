import { useMemo, useRef, useState } from "preact/hooks";
import { narrowed, NO_FILTER } from "../findings/filter";
import { bySeverity } from "../findings/store";
import { type Finding, SEVERITIES } from "../protocol";
import { attempt } from "../ui/actions";
import { IconButton, Message, Paged, Section } from "../ui/controls";
import { useCrosswire } from "../ui/mount";
import { Unanswered } from "../ui/readiness";
import { useQuery } from "../ui/use-query";
import { counted, KIND_NAMES, SEVERITY_NAMES } from "../wording";
import { FilterBar } from "./filter-bar";
import { FindingCard, type Undoable } from "./finding-card";
import { NoPlans } from "./no-plans";

const FIRST_PAGE = 15;

export function FindingsTab() {
  const { findings, filter, openNote, sidecar } = useCrosswire();
  const { dismissed, severity, openNoteOnly } = filter.value;
  const health = useQuery("health", dismissed ? { wait: false } : null, ["findings"]);
  const source = dismissed ? health.reply?.dismissed : findings.all.value;
  const note = openNoteOnly ? openNote.value : null;
  const groups = useMemo(() => bySeverity(narrowed(source ?? [], filter.value, note)), [source, filter.value, note]);
  const severities = severity ? [severity] : SEVERITIES;
  const visible = severities.flatMap((each) => groups[each]);

  const list = useRef<HTMLDivElement>(null);
  const [last, setLast] = useState<Undoable | null>(null);
  function offerUndo(action: Undoable | null) {
    setLast(action);
    // The button that had the focus is about to go.
    list.current?.focus({ preventScroll: true });
  }

  if (!dismissed && source?.length === 0 && sidecar.status.value?.tasks === 0) return <NoPlans />;
  return (
    <>
      <FilterBar source={source ?? []} groups={groups} visible={visible} />
      <div ref={list} class="crosswire-scroll" tabIndex={-1}>
        {!source && <Unanswered error={health.error} />}
        {source && visible.length === 0 && <NothingToShow source={source} />}
        {severities.map((each) => (
          <Section key={each} title={SEVERITY_NAMES[each]} count={groups[each].length}>
            <Paged items={groups[each]} first={FIRST_PAGE}>
              {(finding) => <FindingCard key={finding.id} finding={finding} dismissed={dismissed} onDone={offerUndo} />}
            </Paged>
          </Section>
        ))}
      </div>
      {last && (
        <div class="crosswire-undo" role="status">
          <span>{last.summary}</span>
          <button onClick={() => attempt(() => last.undo().then(() => offerUndo(null)))}>Undo</button>
          <IconButton icon="x" label="Close" onClick={() => offerUndo(null)} />
        </div>
      )}
    </>
  );
}

function NothingToShow({ source }: { source: readonly Finding[] }) {
  const { filter } = useCrosswire();
  if (source.length === 0 && !filter.value.dismissed) return <AllClear />;
  return (
    <Message icon="list-filter" title={source.length === 0 ? "Nothing is dismissed" : "No findings match"}>
      <button onClick={() => (filter.value = NO_FILTER)}>Show all findings</button>
    </Message>
  );
}

function AllClear() {
  const { tasks = 0, notes = 0 } = useCrosswire().sidecar.status.value ?? {};
  const { reply, error } = useQuery("health", { wait: false }, ["findings", "tiers"]);
  if (!reply) return <Unanswered error={error} />;
  const complete = reply.incomplete.length === 0;
  return (
    <Message
      icon="check-circle-2"
      title={complete ? "No findings" : "No findings so far"}
      tone={complete ? "good" : undefined}
    >
      <p>
        Checked {counted(tasks, "task")} in {counted(notes, "note")}.
      </p>
      {reply.incomplete.map(({ kind, reason }) => (
        <p key={kind}>
          Not yet checked for “{KIND_NAMES[kind]}”: {reason}
        </p>
      ))}
    </Message>
  );
}
