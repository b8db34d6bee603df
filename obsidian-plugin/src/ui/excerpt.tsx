import { shell } from "electron";
import { Notice } from "obsidian";
import type { Crosswire } from "../crosswire";
import { messageOf } from "../wording";
import { copy } from "./actions";
import { showDialog } from "./mount";
import { type Excerpt, type Place, readExcerpt } from "./outside-file";

export async function showExcerpt(crosswire: Crosswire, place: Place): Promise<void> {
  const { vault, status } = crosswire.sidecar;
  const roots = place.origin === "repository" ? [...(status.value?.repos ?? []), vault] : [vault];
  try {
    const excerpt = await readExcerpt(roots, place);
    showDialog(crosswire, place.path, () => <ExcerptDialog excerpt={excerpt} line={place.line} />);
  } catch (error) {
    new Notice(`${place.path}: ${messageOf(error)}`);
  }
}

function ExcerptDialog({ excerpt, line }: { excerpt: Excerpt; line: Place["line"] }) {
  const { file, lines, safeToOpen } = excerpt;
  async function openOutside() {
    const failure = await shell.openPath(file);
    if (failure) new Notice(failure);
  }
  return (
    <>
      {lines.length > 0 && (
        <pre class="crosswire-code crosswire-excerpt" tabIndex={0}>
          {lines.map(({ number, text }) => (
            <div key={number} data-line={number} aria-current={number === line}>
              {text}
            </div>
          ))}
        </pre>
      )}
      <div class="modal-button-container">
        {safeToOpen && (
          <button class="mod-cta" onClick={() => void openOutside()}>
            Open in default app
          </button>
        )}
        <button onClick={() => shell.showItemInFolder(file)}>Show in folder</button>
        <button onClick={() => copy(line ? `${file}:${line}` : file)}>Copy path</button>
      </div>
    </>
  );
}
