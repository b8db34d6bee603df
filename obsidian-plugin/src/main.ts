import { signal } from "@preact/signals";
import { type FileSystemAdapter, Plugin } from "obsidian";
import { addCommands } from "./commands";
import type { Crosswire, SidebarTab } from "./crosswire";
import { findingMarks } from "./editor/extension";
import { Announcer } from "./findings/announcer";
import { NO_FILTER } from "./findings/filter";
import { News } from "./findings/news";
import { FindingStore } from "./findings/store";
import { GraphOverlays } from "./graph/overlays";
import { PlanMap } from "./map/plan-map";
import { MAP_VIEW, showFindings, SIDEBAR_VIEW, SIMILAR_VIEW } from "./navigation";
import { Settings } from "./settings/settings";
import { CrosswireSettingTab } from "./settings/tab";
import { Sidebar } from "./sidebar/sidebar";
import { Sidecar } from "./sidecar/sidecar";
import { spelledAsOnDisk } from "./sidecar/spelling";
import { streamVaultEvents } from "./sidecar/vault-events";
import { SimilarNotes } from "./similar/similar-notes";
import { MAP_ICON, PLUGIN_ICON, SIMILAR_ICON } from "./ui/icons";
import { mount, registerView } from "./ui/mount";
import { HOVER_SOURCE } from "./ui/place-link";
import { StatusBar } from "./ui/status-bar";

export default class CrosswirePlugin extends Plugin {
  private crosswire!: Crosswire;
  private unloaded = false;

  override async onload(): Promise<void> {
    const crosswire = this.assemble();
    this.crosswire = crosswire;

    registerView(this, crosswire, { type: SIDEBAR_VIEW, title: "Crosswire", icon: PLUGIN_ICON, Content: Sidebar });
    registerView(this, crosswire, { type: MAP_VIEW, title: "Plan map", icon: MAP_ICON, Content: PlanMap });
    registerView(this, crosswire, {
      type: SIMILAR_VIEW,
      title: "Similar notes",
      icon: SIMILAR_ICON,
      Content: SimilarNotes,
    });
    this.registerHoverLinkSource(HOVER_SOURCE, { display: "Crosswire", defaultMod: true });
    this.registerEditorExtension(findingMarks(crosswire));
    this.addSettingTab(new CrosswireSettingTab(this, crosswire));
    this.addRibbonIcon(PLUGIN_ICON, "Show Crosswire findings", () => showFindings(crosswire));
    addCommands(this, crosswire);
    const statusBar = this.addStatusBarItem();
    statusBar.addClass("crosswire", "mod-clickable");
    this.register(mount(crosswire, statusBar, StatusBar));

    await crosswire.settings.load();
    // Before this, Obsidian reports every existing file as created, and has better things to do than start a process.
    this.app.workspace.onLayoutReady(() => !this.unloaded && this.beginWatching());
  }

  override onunload(): void {
    this.unloaded = true;
  }

  override onUserEnable(): void {
    // Not made active, which would take the focus from the settings that are still open.
    void this.app.workspace.ensureSideLeaf(SIDEBAR_VIEW, "right", { reveal: true });
  }

  override async onExternalSettingsChange(): Promise<void> {
    await this.crosswire.settings.load();
  }

  private assemble(): Crosswire {
    const settings = new Settings(this);
    const findings = new FindingStore();
    const news = new News(this.app);
    const announcer = new Announcer(settings, () => showFindings(this.crosswire));
    const vault = (this.app.vault.adapter as FileSystemAdapter).getBasePath();
    const sidecar = new Sidecar(vault, () => settings.program, {
      reset(health) {
        findings.all.value = health.findings;
        announcer.announce(news.inSnapshot(health));
      },
      apply(change) {
        findings.apply(change);
        announcer.announce(news.inChange(change));
        announcer.retract(change);
      },
    });
    this.register(() => {
      sidecar.stop();
      announcer.hide();
      news.save();
    });
    return {
      app: this.app,
      owner: this,
      version: this.manifest.version,
      settings,
      sidecar,
      findings,
      openNote: signal(null),
      sidebarTab: signal<SidebarTab>("findings"),
      filter: signal(NO_FILTER),
      mapCenter: signal(null),
      question: signal(""),
    };
  }

  private beginWatching(): void {
    const { vault, workspace } = this.app;
    const { sidecar, openNote } = this.crosswire;
    streamVaultEvents(this, vault, sidecar);
    const followOpenNote = async () => {
      const path = (openNote.value = workspace.getActiveFile()?.path ?? null);
      const onDisk = path && (await spelledAsOnDisk(sidecar.vault, path));
      if (openNote.value === path) openNote.value = onDisk;
    };
    this.registerEvent(workspace.on("file-open", followOpenNote));
    this.registerEvent(vault.on("rename", followOpenNote));
    void followOpenNote();
    this.addChild(new GraphOverlays(this.crosswire));
    sidecar.start();
  }
}
