import type { ComponentType } from "preact";
import type { SidebarTab } from "../crosswire";
import { showMap } from "../navigation";
import { IconButton } from "../ui/controls";
import { MAP_ICON } from "../ui/icons";
import { useCrosswire } from "../ui/mount";
import { WhenReady } from "../ui/readiness";
import { Activity } from "./activity";
import { FindingsTab } from "./findings-tab";
import { NextTab } from "./next-tab";
import { TaskTab } from "./task-tab";

const TABS: { id: SidebarTab; name: string; Content: ComponentType }[] = [
  { id: "findings", name: "Findings", Content: FindingsTab },
  { id: "next", name: "Next up", Content: NextTab },
  { id: "task", name: "This task", Content: TaskTab },
];

const STEPS: Record<string, number | undefined> = { ArrowRight: 1, ArrowLeft: -1 };

export function Sidebar() {
  const crosswire = useCrosswire();
  const { sidebarTab, openNote } = crosswire;
  const current = TABS.findIndex(({ id }) => id === sidebarTab.value);
  const tab = TABS[current];

  function moveBetweenTabs(event: KeyboardEvent) {
    const step = STEPS[event.key];
    if (!step) return;
    const next = (event.currentTarget as HTMLElement).children[(current + step + TABS.length) % TABS.length];
    (next as HTMLElement).click();
    (next as HTMLElement).focus();
  }

  return (
    <WhenReady>
      <div class="crosswire-tabs">
        <div role="tablist" onKeyDown={moveBetweenTabs}>
          {TABS.map(({ id, name }) => (
            <button
              key={id}
              class="crosswire-plain"
              role="tab"
              aria-selected={id === tab?.id}
              tabIndex={id === tab?.id ? 0 : -1}
              onClick={() => (sidebarTab.value = id)}
            >
              {name}
            </button>
          ))}
        </div>
        <IconButton icon={MAP_ICON} label="Open plan map" onClick={() => void showMap(crosswire, openNote.value)} />
      </div>
      <div class="crosswire-panel" role="tabpanel">
        {tab && <tab.Content />}
      </div>
      <Activity />
    </WhenReady>
  );
}
