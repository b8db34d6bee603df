import { Compartment, EditorState, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import { ItemView } from "./view.js";

const constantField = (value) => StateField.define({ create: () => value, update: (old) => old });

export const editorInfoField = constantField(null);
export const editorLivePreviewField = constantField(false);

const sourceStyles = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const lines = Array.from({ length: doc.lines }, (_, index) => doc.line(index + 1));
  const fence = lines[0].text === "---" ? lines.findIndex(({ text }, index) => index > 0 && text === "---") : -1;
  return Decoration.set(
    lines.flatMap(({ from, text }, index) => {
      const style = index <= fence ? "host-front-matter" : /^#+ /.test(text) && "host-heading";
      return style ? [Decoration.line({ class: style }).range(from)] : [];
    }),
  );
});

/** A real CodeMirror editor, which saves on Ctrl+S. */
export class MarkdownView extends ItemView {
  file = null;
  mode = "source";
  pluginExtensions = new Compartment();
  cm = new EditorView({ parent: this.contentEl });
  editor = { replaceSelection: (text) => this.cm.dispatch(this.cm.state.replaceSelection(text)) };

  getViewType() {
    return "markdown";
  }

  getDisplayText() {
    return this.file?.basename ?? "";
  }

  getMode() {
    return this.mode;
  }

  get line() {
    return this.cm.state.doc.lineAt(this.cm.state.selection.main.head).number;
  }

  show(file, doc, line) {
    this.file = file;
    const save = () => void this.app.vault.write(file.path, this.cm.state.doc.toString());
    const extensions = [
      editorInfoField.init(() => this),
      editorLivePreviewField.init(() => this.app.livePreview),
      keymap.of([{ key: "Mod-s", run: save, preventDefault: true }]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Note" }),
      sourceStyles,
      this.pluginExtensions.of([...this.app.editorExtensions]),
    ];
    this.cm.setState(EditorState.create({ doc, extensions }));
    this.cm.dispatch({ selection: { anchor: this.cm.state.doc.line(line + 1).to }, scrollIntoView: true });
    this.cm.focus();
  }

  reconfigure() {
    this.cm.dispatch({ effects: this.pluginExtensions.reconfigure([...this.app.editorExtensions]) });
  }

  onunload() {
    this.cm.destroy();
  }
}
