import type { Finding } from "../protocol";
import { attempt } from "../ui/actions";
import { useCrosswire } from "../ui/mount";
import type { Undoable } from "./finding-card";

/** Lets the user say whether the subjects of a `duplicate_work` finding really are the same work. */
export function VerdictButtons({ finding, onDone }: { finding: Finding; onDone: (action: Undoable) => void }) {
  const { sidecar } = useCrosswire();
  const ids = [...new Set(finding.subjects.map(({ id }) => id))];
  const pairs = ids.flatMap((first, index) => ids.slice(index + 1).map((second) => ({ first, second })));

  async function judge(duplicate: boolean) {
    const send = (undo: boolean) =>
      Promise.all(pairs.map((pair) => sidecar.call("verdict", { ...pair, duplicate, undo })));
    await send(false);
    onDone({ summary: duplicate ? "Marked as the same work." : "Marked as different work.", undo: () => send(true) });
  }

  return (
    <div class="crosswire-buttons">
      <button onClick={() => attempt(() => judge(true))}>Same work</button>
      <button onClick={() => attempt(() => judge(false))}>Not the same</button>
    </div>
  );
}
