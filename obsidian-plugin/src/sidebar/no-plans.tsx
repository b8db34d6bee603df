import { Message } from "../ui/controls";
import { useCrosswire } from "../ui/mount";
import { Copyable } from "../ui/readiness";
import { counted } from "../wording";

const EXAMPLE = `---
id: AUTH-2
status: in progress
depends_on: []
files:
  - src/auth.ts
---
# Add sign-in with passkeys
`;

export function NoPlans() {
  const notes = useCrosswire().sidecar.status.value?.notes ?? 0;
  return (
    <div class="crosswire-scroll">
      <Message icon="list-todo" title="No plans recognized">
        <p>
          Crosswire read {counted(notes, "note")} and found no tasks. Any note becomes one when its properties have a{" "}
          <code>status</code>, and <code>files</code> or <code>depends_on</code>:
        </p>
        <Copyable text={EXAMPLE} />
        <p>Plans from Backlog.md, limps, Spec Kit, OpenSpec and Kiro are read as they are.</p>
      </Message>
    </div>
  );
}
