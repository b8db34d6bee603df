import { setIcon } from "obsidian";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Status } from "../protocol";
import { STATUS_NAMES } from "../wording";

export function Icon({ name }: { name: string }) {
  const element = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    if (element.current) setIcon(element.current, name);
  }, [name]);
  return <span ref={element} class="crosswire-icon" aria-hidden="true" />;
}

interface IconButtonProps {
  icon: string;
  /** Obsidian also shows this as the tooltip. */
  label: string;
  pressed?: boolean;
  onClick: () => void;
}

export function IconButton({ icon, label, pressed, onClick }: IconButtonProps) {
  return (
    <button
      class={`clickable-icon${pressed ? " is-active" : ""}`}
      aria-label={label}
      aria-pressed={pressed}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

export function StatusBadge({ status }: { status: Status | null }) {
  return status && <span class={`crosswire-status is-${status}`}>{STATUS_NAMES[status]}</span>;
}

interface PagedProps<Item> {
  items: readonly Item[];
  first: number;
  children: (item: Item) => ComponentChildren;
}

const PAGE_SIZE = 25;

/** A list that draws its first items, and more on request, so that its cost does not grow with its length. */
export function Paged<Item>({ items, first, children }: PagedProps<Item>) {
  const [limit, setLimit] = useState(first);
  // A button in place of a single item would save nothing.
  const shown = items.length === limit + 1 ? items : items.slice(0, limit);
  const hidden = items.length - shown.length;
  return (
    <>
      <ul class="crosswire-list">{shown.map(children)}</ul>
      {hidden > 0 && (
        <button class="crosswire-plain crosswire-more" onClick={() => setLimit(limit + PAGE_SIZE)}>
          {hidden > PAGE_SIZE ? `Show ${PAGE_SIZE} more of ${hidden.toLocaleString()}` : `Show ${hidden} more`}
        </button>
      )}
    </>
  );
}

interface SectionProps {
  title: string;
  count: number;
  children: ComponentChildren;
}

export function Section({ title, count, children }: SectionProps) {
  const [open, setOpen] = useState(true);
  if (count === 0) return null;
  return (
    <section class="crosswire-section">
      <h3>
        <button class="crosswire-plain" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Icon name="chevron-down" />
          {title} <span class="crosswire-count">{count.toLocaleString()}</span>
        </button>
      </h3>
      {open && children}
    </section>
  );
}

interface MessageProps {
  icon: string;
  title: string;
  tone?: "good" | "busy" | "trouble";
  children?: ComponentChildren;
}

/** Stands where a list would be, and says why there is none. */
export function Message({ icon, title, tone, children }: MessageProps) {
  return (
    <div class={`crosswire-message${tone ? ` is-${tone}` : ""}`}>
      <Icon name={icon} />
      <h3 aria-live="polite">{title}</h3>
      {children}
    </div>
  );
}
