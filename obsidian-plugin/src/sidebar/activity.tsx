import { Icon } from "../ui/controls";
import { useCrosswire } from "../ui/mount";
import { isBusy, TierProgress } from "../ui/readiness";
import { counted, tierName } from "../wording";

/** The foot of a sidebar: background work, and what the sidecar lacks. */
export function Activity() {
  const { tiers = [], warnings = [] } = useCrosswire().sidecar.status.value ?? {};
  const busy = tiers.filter(isBusy);
  const lacking = tiers
    .filter(({ state }) => state === "unavailable")
    .map(({ name, detail }) => `${tierName(name)}: ${detail}`);
  const limits = [...warnings, ...lacking];
  if (busy.length + limits.length === 0) return null;
  return (
    <footer class="crosswire-activity">
      {busy.map((tier) => (
        <TierProgress key={tier.name} tier={tier} />
      ))}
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
