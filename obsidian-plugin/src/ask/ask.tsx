import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Crosswire } from "../crosswire";
import { groupedBy } from "../grouping";
import type { AskReply, Statement } from "../protocol";
import { moveBetweenLinks } from "../ui/keyboard";
import { showDialog, useCrosswire } from "../ui/mount";
import type { Place } from "../ui/outside-file";
import { Location, PlaceLink } from "../ui/place-link";
import { Answered, WhenReady } from "../ui/readiness";
import { useQuery } from "../ui/use-query";
import { counted } from "../wording";

const MAX_QUESTION_LENGTH = 1_000;

export function showAsk(crosswire: Crosswire): void {
  showDialog(crosswire, "Ask your notes", Ask);
}

function Ask({ close }: { close: () => void }) {
  const { question } = useCrosswire();
  const answer = useQuery("ask", question.value ? { question: question.value } : null, ["tiers"]);
  const input = useRef<HTMLInputElement>(null);
  // The last question is kept, so that its other sources are one command away.
  useLayoutEffect(() => input.current?.select(), []);

  function submit(event: Event) {
    event.preventDefault();
    question.value = input.current?.value.trim() ?? "";
  }

  return (
    <div class="crosswire-ask" onKeyDown={moveBetweenLinks}>
      <form onSubmit={submit}>
        <input
          ref={input}
          type="text"
          placeholder="Your question"
          defaultValue={question.value}
          maxLength={MAX_QUESTION_LENGTH}
        />
        <button class="mod-cta">Ask</button>
      </form>
      <WhenReady>
        {question.value ? (
          <Answered answer={answer}>{(reply) => <Answer reply={reply} onOpen={close} />}</Answered>
        ) : (
          <p class="crosswire-caption">
            Try “List all threat models”, “How is X related to Y?” or “What do A and B share?” Answers are quoted from
            your notes, not written by a model.
          </p>
        )}
      </WhenReady>
    </div>
  );
}

function Answer({ reply, onOpen }: { reply: AskReply; onOpen: () => void }) {
  const { answer, items, relations, paths, sources, omitted } = reply;
  const cite = (place: Place, content: ComponentChildren) => (
    <li>
      <PlaceLink place={place} onOpen={onOpen}>
        {content}
        <Location place={place} />
      </PlaceLink>
    </li>
  );
  const lists = [...groupedBy(items, ({ group }) => [group])];
  const chains = paths.length > 0 ? paths.map((path) => path.flatMap((index) => relations[index] ?? [])) : [relations];

  return (
    <div class="crosswire-answer">
      <h3 aria-live="polite">{answer}</h3>
      {lists.map(([group, members]) => (
        <section key={group}>
          {group && <h4>{group}</h4>}
          <ul class="crosswire-list">{members.map((item) => cite(item, <div>{item.text}</div>))}</ul>
        </section>
      ))}
      {omitted > 0 && <p class="crosswire-caption">And {counted(omitted, "more item")}.</p>}
      {items.length === 0 &&
        // Chains that make the same claims are drawn as one, with each claim's quotations under it.
        [...groupedBy(chains, (chain) => [chain.map(claimOf).join()])].map(([claims, alike]) => (
          <ol key={claims} class="crosswire-list crosswire-chain">
            {[...groupedBy([...new Set(alike.flat())], (each) => [claimOf(each)]).values()].flatMap((statements) =>
              statements.map((statement, index) =>
                cite(
                  statement,
                  <>
                    {index === 0 && <Claim {...statement} />}
                    <q>{statement.quote}</q>
                  </>,
                ),
              ),
            )}
          </ol>
        ))}
      {items.length + relations.length === 0 && (
        <ul class="crosswire-list">{sources.map((source) => cite(source, <q>{source.quote}</q>))}</ul>
      )}
    </div>
  );
}

function claimOf({ subject, predicate, wording, object }: Statement): string {
  return JSON.stringify([subject, wording || predicate, object]);
}

function Claim({ subject, predicate, wording, object }: Statement) {
  return (
    <div class="crosswire-claim">
      <b>{subject}</b>
      <span>{wording || predicate.replace("_", " ")}</span>
      <b>{object}</b>
    </div>
  );
}
