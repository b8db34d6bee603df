import { Icon } from "../ui/controls";
import { useCrosswire } from "../ui/mount";
import { foremost, TierProgress } from "../ui/readiness";
import { counted, tierName } from "../wording";

/** The foot of a sidebar: background work, and what the sidecar lacks. */
export function Activity() {
  const { tiers = [], warnings = [] } = useCrosswire().sidecar.status.value ?? {};
  const current = foremost(tiers);
  const lacking = tiers
    .filter(({ state }) => state === "unavailable")
    .map(({ name, detail }) => `${tierName(name)}: ${detail}`);
  const limits = [...warnings, ...lacking];
  if (!current && limits.length === 0) return null;
  return (
    <footer class="crosswire-activity">
      {current && <TierProgress tier={current} />}
      {limits.length > 0 && (
        <details>
          <summary>
            <Icon name="info" />
            {counted(limits.length, "message")} from the sidecar
          </summary>
          {limits.map((text) => (
            <p key={text}>{text}</p>
          ))}
        </details>
      )}
    </footer>
  );
}
