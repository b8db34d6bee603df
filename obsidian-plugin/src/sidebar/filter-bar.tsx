import { useState } from "preact/hooks";
import { type Filter, plansOf } from "../findings/filter";
import { findingsAsMarkdown } from "../findings/markdown";
import { type Finding, labelOf, SEVERITIES, type Severity } from "../protocol";
import { copy } from "../ui/actions";
import { Icon, IconButton } from "../ui/controls";
import { SEVERITY_ICONS } from "../ui/icons";
import { useCrosswire } from "../ui/mount";
import { KIND_NAMES, SEVERITY_NAMES } from "../wording";

interface FilterBarProps {
  source: readonly Finding[];
  groups: Record<Severity, Finding[]>;
  visible: readonly Finding[];
}

export function FilterBar({ source, groups, visible }: FilterBarProps) {
  const { filter } = useCrosswire();
  const { severity, kind, plan, openNoteOnly, dismissed } = filter.value;
  const change = (changes: Partial<Filter>) => (filter.value = { ...filter.value, ...changes });
  const [opened, setOpened] = useState(false);
  const showMenus = opened || kind !== null || plan !== null;

  function toggleMenus() {
    if (showMenus) change({ kind: null, plan: null });
    setOpened(!showMenus);
  }

  return (
    <div class="crosswire-filters">
      <div class="crosswire-toolbar">
        {SEVERITIES.map((each) => (
          <button
            key={each}
            class={`crosswire-plain crosswire-tally is-${each}${groups[each].length === 0 ? " is-empty" : ""}`}
            aria-label={`${SEVERITY_NAMES[each]} only (${groups[each].length})`}
            aria-pressed={severity === each}
            onClick={() => change({ severity: severity === each ? null : each })}
          >
            <Icon name={SEVERITY_ICONS[each]} />
            {groups[each].length.toLocaleString()}
          </button>
        ))}
        <div class="crosswire-actions">
          <IconButton
            icon="file-text"
            label="Open note only"
            pressed={openNoteOnly}
            onClick={() => change({ openNoteOnly: !openNoteOnly })}
          />
          <IconButton icon="list-filter" label="Filter by kind or plan" pressed={showMenus} onClick={toggleMenus} />
          <IconButton
            icon="archive"
            label="Show dismissed"
            pressed={dismissed}
            onClick={() => change({ dismissed: !dismissed })}
          />
          <IconButton icon="copy" label="Copy list as Markdown" onClick={() => copy(findingsAsMarkdown(visible))} />
        </div>
      </div>
      {showMenus && (
        <div class="crosswire-menus">
          <Menu
            name="Kind"
            all="All kinds"
            chosen={kind}
            options={source.map((finding) => finding.kind)}
            nameOf={(each) => KIND_NAMES[each]}
            onChoose={(each) => change({ kind: each })}
          />
          <Menu
            name="Plan"
            all="All plans"
            chosen={plan}
            options={plansOf(source)}
            nameOf={labelOf}
            onChoose={(each) => change({ plan: each })}
          />
        </div>
      )}
    </div>
  );
}

interface MenuProps<Option> {
  name: string;
  all: string;
  chosen: Option | null;
  options: Option[];
  nameOf: (option: Option) => string;
  onChoose: (option: Option | null) => void;
}

function Menu<Option extends string>({ name, all, chosen, options, nameOf, onChoose }: MenuProps<Option>) {
  // The chosen option stays listed after its last finding has gone.
  const listed = [...new Set(chosen ? [...options, chosen] : options)];
  return (
    <select
      class="dropdown"
      aria-label={name}
      value={chosen ?? ""}
      onChange={({ currentTarget }) => onChoose(listed.find((option) => option === currentTarget.value) ?? null)}
    >
      <option value="">{all}</option>
      {listed.map((option) => (
        <option key={option} value={option}>
          {nameOf(option)}
        </option>
      ))}
    </select>
  );
}
