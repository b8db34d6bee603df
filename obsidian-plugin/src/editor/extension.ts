import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, hoverTooltip, showPanel, ViewPlugin } from "@codemirror/view";
import { effect } from "@preact/signals";
import { editorInfoField, editorLivePreviewField, setIcon } from "obsidian";
import type { Crosswire } from "../crosswire";
import { showFindings } from "../navigation";
import { type Finding, SEVERITIES, worstOf } from "../protocol";
import { SEVERITY_ICONS } from "../ui/icons";
import { counted, KIND_NAMES } from "../wording";
import { frontMatterEnd, type Marks, marksIn } from "./marks";

const MAX_IN_TOOLTIP = 4;

interface Shown {
  path: string | undefined;
  findings: readonly Finding[];
  marks: Marks;
}

/** Underlines the line behind each finding, and explains it on hover. */
export function findingMarks(crosswire: Crosswire): Extension {
  const refresh = StateEffect.define();
  const pathOf = (state: EditorState) => state.field(editorInfoField, false)?.file?.path;

  function findingsIn(path: string | undefined): readonly Finding[] {
    const wanted = crosswire.settings.shared.value.editorMarks && crosswire.sidecar.caughtUp.value;
    return (wanted && crosswire.findings.byNote.value.get(path ?? "")) || [];
  }

  function read(state: EditorState): Shown {
    const path = pathOf(state);
    const findings = findingsIn(path);
    return { path, findings, marks: marksIn(state.doc, path ?? "", findings) };
  }

  const shown = StateField.define<Shown>({
    create: read,
    update(old, { state, docChanged, effects }) {
      const outdated = docChanged || effects.some((each) => each.is(refresh)) || pathOf(state) !== old.path;
      return outdated ? read(state) : old;
    },
  });

  const follower = ViewPlugin.define((view) => {
    let timer: number | undefined;
    const unsubscribe = effect(() => {
      findingsIn(undefined);
      window.clearTimeout(timer);
      // An editor cannot take a transaction while it is being built or updated.
      timer = window.setTimeout(() => {
        const now = findingsIn(pathOf(view.state));
        const before = view.state.field(shown).findings;
        const same = now.length === before.length && now.every((finding, index) => finding === before[index]);
        if (!same) view.dispatch({ effects: refresh.of(null) });
      });
    });
    return {
      destroy() {
        unsubscribe();
        window.clearTimeout(timer);
      },
    };
  });

  const underlines = EditorView.decorations.compute([shown], (state) => {
    const ranges = [...state.field(shown).marks].flatMap(([number, findings]) => {
      const { from, to, text } = state.doc.line(number);
      const start = from + text.length - text.trimStart().length;
      const mark = Decoration.mark({ class: `crosswire-mark is-${worstOf(findings)}` });
      return start < to ? [mark.range(start, to)] : [];
    });
    return Decoration.set(ranges, true);
  });

  const tooltip = hoverTooltip(({ state }, position) => {
    const line = state.doc.lineAt(position);
    const findings = state.field(shown).marks.get(line.number);
    return findings ? { pos: line.from, end: line.to, create: () => ({ dom: explanation(findings) }) } : null;
  });

  // Live Preview replaces the front matter, where most of these lines are, with its own table of properties.
  function hiddenFindings(state: EditorState): Finding[] {
    const { marks } = state.field(shown);
    if (marks.size === 0 || !state.field(editorLivePreviewField, false)) return [];
    const end = frontMatterEnd(state.doc);
    const hidden = new Set([...marks].flatMap(([line, findings]) => (line <= end ? findings : [])));
    return SEVERITIES.flatMap((severity) => [...hidden].filter((finding) => finding.severity === severity));
  }

  function banner(view: EditorView) {
    const dom = createDiv("crosswire");
    let drawn = "";
    const draw = () => {
      const findings = hiddenFindings(view.state);
      const content = JSON.stringify([findings.length, findings[0]?.severity, findings[0]?.message]);
      if (content !== drawn) drawBanner(dom, findings, () => showFindings(crosswire, { openNoteOnly: true }));
      drawn = content;
    };
    draw();
    return { dom, top: true, update: draw };
  }

  const bannerIfNeeded = showPanel.compute([shown, editorLivePreviewField], (state) =>
    hiddenFindings(state).length > 0 ? banner : null,
  );

  return [shown, follower, underlines, tooltip, bannerIfNeeded];
}

function explanation(findings: readonly Finding[]): HTMLElement {
  const dom = createDiv("crosswire crosswire-tooltip");
  for (const { severity, kind, message, suggestion } of findings.slice(0, MAX_IN_TOOLTIP)) {
    const entry = dom.createDiv(`is-${severity}`);
    const head = entry.createDiv("crosswire-finding-head");
    setIcon(head.createSpan("crosswire-icon"), SEVERITY_ICONS[severity]);
    head.createEl("h4", { text: KIND_NAMES[kind] });
    entry.createEl("p", { cls: "crosswire-finding-message", text: message });
    entry.createEl("p", { cls: "crosswire-suggestion", text: suggestion });
  }
  if (findings.length > MAX_IN_TOOLTIP)
    dom.createDiv({ text: counted(findings.length - MAX_IN_TOOLTIP, "more", "more") });
  return dom;
}

function drawBanner(dom: HTMLElement, [worst, ...others]: Finding[], onClick: () => void): void {
  dom.empty();
  if (!worst) return;
  const button = dom.createEl("button", { cls: `crosswire-plain crosswire-banner is-${worst.severity}` });
  setIcon(button.createSpan("crosswire-icon"), SEVERITY_ICONS[worst.severity]);
  button.createSpan({ cls: "crosswire-banner-message", text: worst.message });
  if (others.length > 0) button.createSpan({ cls: "crosswire-count", text: `+${others.length}` });
  button.addEventListener("click", onClick);
}
