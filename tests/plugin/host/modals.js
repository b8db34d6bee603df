import { Keymap } from "obsidian-test-mocks/obsidian";

export class Notice {
  constructor(message, duration = 5000) {
    const stack = document.querySelector(".notice-container") ?? document.body.createDiv("notice-container");
    this.containerEl = stack.createDiv("notice");
    this.messageEl = this.containerEl.createDiv("notice-message");
    this.containerEl.addEventListener("click", () => this.hide());
    this.setMessage(message);
    if (duration) setTimeout(() => this.hide(), duration);
    window.noticesRaised = (window.noticesRaised ?? 0) + 1;
  }

  setMessage(message) {
    this.messageEl.replaceChildren(message);
    return this;
  }

  hide() {
    this.containerEl.remove();
  }
}

class Scope {
  handlers = [];

  register(modifiers, key, run) {
    this.handlers.push({ modifiers, key, run });
  }

  handle = (event) => {
    const held = ["Mod", "Shift", "Alt"].filter((name) => Keymap.isModifier(event, name));
    const handler = this.handlers.find(({ modifiers, key }) => key === event.key && String(modifiers) === String(held));
    if (handler?.run(event) === false) event.preventDefault();
  };
}

export class Modal {
  scope = new Scope();
  containerEl = createDiv("modal-container");
  modalEl = this.containerEl.createDiv({ cls: "modal", attr: { role: "dialog" } });
  titleEl = this.modalEl.createDiv("modal-title");
  contentEl = this.modalEl.createDiv("modal-content");

  constructor(app) {
    this.app = app;
    this.scope.register([], "Escape", () => this.close());
  }

  setTitle(title) {
    this.titleEl.setText(title);
    return this;
  }

  open() {
    document.body.append(this.containerEl);
    window.addEventListener("keydown", this.scope.handle);
    this.modalEl.querySelector("input, button")?.focus();
    this.onOpen();
  }

  close() {
    this.containerEl.remove();
    window.removeEventListener("keydown", this.scope.handle);
    this.onClose();
  }

  onOpen() {}

  onClose() {}
}

/** As in the app, nothing is debounced, and replies are drawn in whatever order they come. */
export class SuggestModal extends Modal {
  emptyStateText = "No results found.";
  #values = [];
  #selected = 0;

  constructor(app) {
    super(app);
    this.modalEl.className = "prompt";
    this.modalEl.empty();
    this.inputEl = this.modalEl.createEl("input", { cls: "prompt-input", type: "text" });
    this.resultContainerEl = this.modalEl.createDiv("prompt-results");
    this.inputEl.addEventListener("input", () => this.#update());
    this.scope.register([], "ArrowDown", () => this.#select(this.#selected + 1));
    this.scope.register([], "ArrowUp", () => this.#select(this.#selected - 1));
    this.scope.register([], "Enter", (event) => (this.selectActiveSuggestion(event), false));
  }

  setPlaceholder(text) {
    this.inputEl.placeholder = text;
  }

  setInstructions(instructions) {
    const row = this.modalEl.createDiv("prompt-instructions");
    for (const { command, purpose } of instructions) {
      const entry = row.createSpan();
      entry.createEl("b", { text: command });
      entry.appendText(` ${purpose}`);
    }
  }

  onOpen() {
    void this.#update();
  }

  selectActiveSuggestion(event) {
    if (this.#values.length > 0) this.selectSuggestion(this.#values[this.#selected], event);
  }

  selectSuggestion(value, event) {
    this.close();
    this.onChooseSuggestion(value, event);
  }

  async #update() {
    this.#values = await this.getSuggestions(this.inputEl.value);
    this.resultContainerEl.empty();
    for (const value of this.#values) {
      const item = this.resultContainerEl.createDiv("suggestion-item");
      item.addEventListener("click", (event) => this.selectSuggestion(value, event));
      this.renderSuggestion(value, item);
    }
    if (this.#values.length > 0) this.#select(0);
    else this.resultContainerEl.createDiv({ cls: "suggestion-empty", text: this.emptyStateText });
  }

  #select(index) {
    this.#selected = (index + this.#values.length) % this.#values.length;
    [...this.resultContainerEl.children].forEach((item, at) => item.toggleClass("is-selected", at === this.#selected));
    return false;
  }
}
