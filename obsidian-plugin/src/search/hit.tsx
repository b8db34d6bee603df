import type { ComponentChildren } from "preact";
import type { Hit } from "../protocol";
import { StatusBadge } from "../ui/controls";
import { Location } from "../ui/place-link";

/** The inside of a row for a search hit or a similar note. `aside` takes the place of the status. */
export function HitSummary({ hit, aside }: { hit: Hit; aside?: ComponentChildren }) {
  const heading = hit.headings.at(-1);
  return (
    <>
      <div class="crosswire-row-head">
        <span class="crosswire-title">
          {hit.title || hit.path}
          {heading && heading !== hit.title && <span class="crosswire-heading"> › {heading}</span>}
        </span>
        {aside ?? <StatusBadge status={hit.status} />}
      </div>
      {hit.snippet && hit.snippet !== hit.title && <div class="crosswire-snippet">{highlighted(hit)}</div>}
      {hit.reason && <div class="crosswire-detail">{hit.reason}</div>}
      <Location place={hit} />
    </>
  );
}

function highlighted({ snippet, matches }: Hit): ComponentChildren[] {
  const parts: ComponentChildren[] = [];
  let done = 0;
  for (const [start, end] of matches) {
    if (start < done) continue;
    parts.push(snippet.slice(done, start), <mark>{snippet.slice(start, end)}</mark>);
    done = end;
  }
  return [...parts, snippet.slice(done)];
}
