// Where Preact meets Obsidian: views, dialogs and bare elements.
import { Component, ItemView, Modal, type Plugin } from "obsidian";
import { type ComponentType, createContext, render } from "preact";
import { useContext } from "preact/hooks";
import type { Crosswire } from "../crosswire";
import { moveBetweenLinks } from "./keyboard";

const CrosswireContext = createContext<Crosswire | null>(null);

export function useCrosswire(): Crosswire {
  const crosswire = useContext(CrosswireContext);
  if (!crosswire) throw new Error("This component was not drawn by mount().");
  return crosswire;
}

/** Draws `Content` in the element until the returned function is called. */
export function mount(crosswire: Crosswire, element: HTMLElement, Content: ComponentType): () => void {
  render(
    <CrosswireContext.Provider value={crosswire}>
      <Content />
    </CrosswireContext.Provider>,
    element,
  );
  return () => render(null, element);
}

interface ViewDefinition {
  type: string;
  title: string;
  icon: string;
  Content: ComponentType;
}

export function registerView(plugin: Plugin, crosswire: Crosswire, { type, title, icon, Content }: ViewDefinition) {
  // The definition is in a closure because Obsidian asks for the type before a subclass's fields exist.
  class PreactView extends ItemView {
    override navigation = false;

    override getViewType() {
      return type;
    }

    override getDisplayText() {
      return title;
    }

    override getIcon() {
      return icon;
    }

    override onload() {
      super.onload();
      this.contentEl.addClass("crosswire", "crosswire-view");
      this.contentEl.tabIndex = -1;
      this.registerDomEvent(this.contentEl, "keydown", moveBetweenLinks);
      this.register(mount(crosswire, this.contentEl, Content));
    }
  }
  plugin.registerView(type, (leaf) => new PreactView(leaf));
}

export function showDialog(crosswire: Crosswire, title: string, Content: ComponentType<{ close: () => void }>): void {
  const modal = new Modal(crosswire.app).setTitle(title);
  modal.modalEl.addClass("crosswire", "crosswire-dialog");
  const unmount = mount(crosswire, modal.contentEl, () => <Content close={() => modal.close()} />);
  openUntilUnload(crosswire, modal, unmount);
}

export function openUntilUnload({ owner }: Crosswire, modal: Modal, afterClose?: () => void): void {
  const lifetime = owner.addChild(new Component());
  let open = true;
  const onClose = modal.onClose.bind(modal);
  modal.onClose = () => {
    open = false;
    onClose();
    afterClose?.();
    owner.removeChild(lifetime);
  };
  lifetime.register(() => open && modal.close());
  modal.open();
}
