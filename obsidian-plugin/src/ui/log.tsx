import type { Crosswire } from "../crosswire";
import { copy } from "./actions";
import { showDialog } from "./mount";

export function showLog(crosswire: Crosswire): void {
  const { log } = crosswire.sidecar;
  showDialog(crosswire, "Sidecar log", () => (
    <>
      <pre class="crosswire-code crosswire-log" tabIndex={0}>
        {log.value || "Nothing yet. A sidecar that was started by hand logs to its own terminal."}
      </pre>
      <div class="modal-button-container">
        <button onClick={() => copy(log.value)}>Copy</button>
      </div>
    </>
  ));
}
