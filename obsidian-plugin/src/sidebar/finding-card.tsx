import { findingsAsMarkdown } from "../findings/markdown";
import type { Finding, Subject } from "../protocol";
import { attempt, copy } from "../ui/actions";
import { Icon, IconButton, Paged, StatusBadge } from "../ui/controls";
import { SEVERITY_ICONS } from "../ui/icons";
import { useCrosswire } from "../ui/mount";
import { Location, PlaceLink } from "../ui/place-link";
import { KIND_NAMES, shortIdOf, titleOf } from "../wording";
import { VerdictButtons } from "./verdict-buttons";

export interface Undoable {
  summary: string;
  undo: () => Promise<unknown>;
}

interface FindingCardProps {
  finding: Finding;
  dismissed: boolean;
  onDone: (action: Undoable) => void;
}

const FIRST_SUBJECTS = 3;

export function FindingCard({ finding, dismissed, onDone }: FindingCardProps) {
  const { sidecar } = useCrosswire();
  const { id, kind, severity, message, subjects, suggestion } = finding;

  async function toggleDismissal() {
    await sidecar.call("dismiss", { finding: id, undo: dismissed });
    onDone({
      summary: dismissed ? "Restored." : "Dismissed until it gets worse.",
      undo: () => sidecar.call("dismiss", { finding: id, undo: !dismissed }),
    });
  }

  return (
    <li class={`crosswire-finding is-${severity}${dismissed ? " is-dismissed" : ""}`}>
      <div class="crosswire-finding-head">
        <Icon name={SEVERITY_ICONS[severity]} />
        <h4>{KIND_NAMES[kind]}</h4>
        <div class="crosswire-actions">
          <IconButton icon="copy" label="Copy as Markdown" onClick={() => copy(findingsAsMarkdown([finding]))} />
          <IconButton
            icon={dismissed ? "archive-restore" : "x"}
            label={dismissed ? "Restore" : "Dismiss"}
            onClick={() => attempt(toggleDismissal)}
          />
        </div>
      </div>
      <p class="crosswire-finding-message">{message}</p>
      <Paged items={subjects} first={FIRST_SUBJECTS}>
        {(subject) => <SubjectRow subject={subject} />}
      </Paged>
      {suggestion && (
        <p class="crosswire-suggestion">
          <Icon name="lightbulb" />
          <span>{suggestion}</span>
        </p>
      )}
      {kind === "duplicate_work" && <VerdictButtons finding={finding} onDone={onDone} />}
    </li>
  );
}

function SubjectRow({ subject }: { subject: Subject }) {
  const { status, path, line, origin, evidence } = subject;
  const place = origin === "team" ? null : { path, line, origin };
  return (
    <li>
      <PlaceLink place={place}>
        <div class="crosswire-row-head">
          <span class="crosswire-title">{titleOf(subject)}</span>
          <StatusBadge status={status} />
        </div>
        {place ? (
          <Location place={place} label={shortIdOf(subject)} />
        ) : (
          <div class="crosswire-location">
            <Icon name="users" />
            <span class="crosswire-file">{path}</span>
          </div>
        )}
        {evidence && evidence !== subject.title && <code class="crosswire-evidence">{evidence}</code>}
      </PlaceLink>
    </li>
  );
}
