import { normalizePath } from "obsidian";
import type { SimilarHit } from "../protocol";
import { HitSummary } from "../search/hit";
import { Activity } from "../sidebar/activity";
import { Message } from "../ui/controls";
import { SIMILAR_ICON } from "../ui/icons";
import { useCrosswire } from "../ui/mount";
import { PlaceLink } from "../ui/place-link";
import { Answered, WhenReady } from "../ui/readiness";
import { useOpenNote } from "../ui/use-open-note";
import { useQuery } from "../ui/use-query";

const TOP_K = 15;
const PART_NAMES = { exact: "Title", lexical: "Words", semantic: "Meaning", structural: "Files, links and tags" };

const percent = (score: number) => `${Math.round(100 * score)}%`;

export function SimilarNotes() {
  const note = useOpenNote();
  const answer = useQuery("similar", note && { path: note.path, top_k: TOP_K }, ["similar", "tiers"]);
  return (
    <WhenReady>
      <div class="crosswire-scroll">
        {note ? (
          <Answered answer={answer}>
            {({ hits }) =>
              hits.length === 0 ? (
                <Message icon={SIMILAR_ICON} title="No similar notes" />
              ) : (
                <>
                  <p class="crosswire-caption">Like “{note.name}”</p>
                  <ul class="crosswire-list">
                    {hits.map((hit) => (
                      <SimilarRow key={hit.id} hit={hit} source={note.path} />
                    ))}
                  </ul>
                </>
              )
            }
          </Answered>
        ) : (
          <Message icon={SIMILAR_ICON} title="No note is open">
            <p>The notes that are most like the open one appear here.</p>
          </Message>
        )}
      </div>
      <Activity />
    </WhenReady>
  );
}

function SimilarRow({ hit, source }: { hit: SimilarHit; source: string }) {
  const linked = useCrosswire().app.metadataCache.resolvedLinks[normalizePath(source)]?.[normalizePath(hit.path)];
  const parts = Object.entries(PART_NAMES).flatMap(([part, name]) => {
    const score = hit.parts[part as keyof typeof PART_NAMES];
    return score === null ? [] : `${name}: ${percent(score)}`;
  });
  const score = (
    <span class="crosswire-score" role="img" aria-label={[`${percent(hit.score)} alike`, ...parts].join("\n")}>
      {linked ? "Linked · " : ""}
      {hit.verdict === "confirmed" ? "Duplicate" : percent(hit.score)}
    </span>
  );
  return (
    <li>
      <PlaceLink place={hit} class="crosswire-row crosswire-similar">
        <HitSummary hit={{ ...hit, headings: [] }} aside={score} />
      </PlaceLink>
    </li>
  );
}
