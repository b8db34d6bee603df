import { computed, effect, signal } from "@preact/signals";
import { around } from "monkey-around";
import { Component, debounce, Notice, type View } from "obsidian";
import type { Crosswire } from "../crosswire";
import { LiveQuery } from "../sidecar/live-query";
import { mount } from "../ui/mount";
import { isGraphData, isRecord, type Overlay, withOverlay } from "./graph-data";
import { edgesOf, type Tone, tonesOf } from "./layers";
import { FoldedLegend, Legend } from "./legend";
import { themeColor } from "./theme-colors";

interface Internals {
  renderer: { setData: (data: unknown, ...rest: unknown[]) => unknown };
  engine: { render: () => void };
}

const ENGINE_FIELDS = { graph: "dataEngine", localgraph: "engine" };
const REDRAW_DELAY_MS = 200;

function internalsOf(view: unknown, engineField: string): Internals | null {
  const { renderer, [engineField]: engine } = view as Record<string, unknown>;
  const usable =
    isRecord(renderer) &&
    typeof renderer.setData === "function" &&
    isRecord(engine) &&
    typeof engine.render === "function";
  return usable ? ({ renderer, engine } as Internals) : null;
}

/** Adds colors and edges to every open graph view, by wrapping the call that hands its renderer the data. */
export class GraphOverlays extends Component {
  private readonly patched = new Map<View, () => void>();
  private readonly query: LiveQuery<"overlay">;
  private readonly theme = signal(0);
  private stopFollowing: (() => void) | null = null;
  private warned = false;

  private readonly overlay = computed<Overlay>(() => {
    const { app, settings, findings, sidecar } = this.crosswire;
    if (!sidecar.caughtUp.value) return { colors: new Map(), edges: [] };
    void this.theme.value;
    const sources = [settings.shared.value, findings, this.query.answer.value.reply] as const;
    const tones = tonesOf(...sources);
    const palette = new Map<Tone, number>();
    for (const tone of new Set(tones.values())) palette.set(tone, themeColor(app.workspace.containerEl, tone));
    const colors = new Map([...tones].map(([path, tone]) => [path, palette.get(tone) ?? 0]));
    return { colors, edges: edgesOf(...sources) };
  });

  constructor(private readonly crosswire: Crosswire) {
    super();
    this.query = new LiveQuery(crosswire.sidecar, "overlay", {}, ["graph", "similar"]);
  }

  override onload(): void {
    const { workspace } = this.crosswire.app;
    this.registerEvent(workspace.on("layout-change", () => this.patchOpenGraphs()));
    // A tab that was restored in the background gets its real view when it is first shown.
    this.registerEvent(workspace.on("active-leaf-change", () => this.patchOpenGraphs()));
    this.registerEvent(workspace.on("css-change", () => this.theme.value++));
    this.patchOpenGraphs();
  }

  override onunload(): void {
    for (const unpatch of this.patched.values()) unpatch();
    this.patched.clear();
    this.stopFollowing?.();
  }

  private patchOpenGraphs(): void {
    const open = new Set<View>();
    for (const [type, engineField] of Object.entries(ENGINE_FIELDS)) {
      for (const { view, isDeferred } of this.crosswire.app.workspace.getLeavesOfType(type)) {
        if (isDeferred) continue;
        open.add(view);
        if (this.patched.has(view)) continue;
        const internals = internalsOf(view, engineField);
        if (internals) this.patched.set(view, this.patch(view, internals));
        else this.warnOnce();
      }
    }
    for (const [view, unpatch] of this.patched) {
      if (open.has(view)) continue;
      this.patched.delete(view);
      unpatch();
    }
    if (this.patched.size > 0) {
      this.stopFollowing ??= this.query.follow();
    } else {
      this.stopFollowing?.();
      this.stopFollowing = null;
    }
  }

  private patch(view: View, { renderer, engine }: Internals): () => void {
    const legend = view.containerEl.createDiv("crosswire crosswire-graph-legend");
    const unmount = mount(this.crosswire, legend, view.getViewType() === "graph" ? Legend : FoldedLegend);
    const giveUp = () => {
      legend.remove();
      this.warnOnce();
    };
    const render = () => {
      try {
        if (view.containerEl.isConnected) engine.render();
      } catch {
        giveUp();
      }
    };

    const overlaid = (data: unknown) => {
      if (isGraphData(data)) return withOverlay(data, this.overlay.peek());
      giveUp();
      return data;
    };
    const unwrap = around(renderer, {
      setData: (next) =>
        function (this: unknown, data, ...rest) {
          return next.call(this, overlaid(data), ...rest);
        },
    });

    // Each render stirs the layout, so there is none unless the overlay differs.
    let drawn = "";
    const renderSoon = debounce(
      () => {
        const { colors, edges } = this.overlay.value;
        const wanted = JSON.stringify([[...colors], edges]);
        if (wanted !== drawn) render();
        drawn = wanted;
      },
      REDRAW_DELAY_MS,
      false,
    );
    const unsubscribe = effect(() => {
      void this.overlay.value;
      renderSoon();
    });

    return () => {
      unsubscribe();
      renderSoon.cancel();
      unwrap();
      unmount();
      legend.remove();
      render();
    };
  }

  private warnOnce(): void {
    if (this.warned) return;
    this.warned = true;
    new Notice(
      "Crosswire does not recognize this version of the graph view, and leaves it as it is. The plan map still works.",
    );
  }
}
