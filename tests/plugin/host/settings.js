import { Modal } from "./modals.js";

export class PluginSettingTab {
  containerEl = createDiv();

  constructor(app) {
    this.app = app;
  }
}

function control(element, property, event) {
  const component = {
    setValue: (value) => ((element[property] = value), component),
    onChange: (listener) => (element.addEventListener(event, () => listener(element[property])), component),
    addOptions(options) {
      for (const [value, text] of Object.entries(options)) element.createEl("option", { value, text });
      return component;
    },
  };
  return component;
}

export class Setting {
  constructor(parent) {
    this.settingEl = parent.createDiv("setting-item");
    const info = this.settingEl.createDiv("setting-item-info");
    this.nameEl = info.createDiv("setting-item-name");
    this.descEl = info.createDiv("setting-item-description");
  }

  setName(name) {
    this.nameEl.setText(name);
    return this;
  }

  setDesc(text) {
    this.descEl.setText(text);
    return this;
  }

  setHeading() {
    this.settingEl.addClass("setting-item-heading");
    return this;
  }

  #add(tag, options) {
    return this.settingEl.createEl(tag, { ...options, attr: { "aria-label": this.nameEl.textContent } });
  }

  addToggle(configure) {
    configure(control(this.#add("input", { type: "checkbox" }), "checked", "change"));
  }

  addDropdown(configure) {
    configure(control(this.#add("select", { cls: "dropdown" }), "value", "change"));
  }

  addText(configure) {
    configure(control(this.#add("input", { type: "text" }), "value", "input"));
  }

  addButton(configure) {
    const element = this.settingEl.createEl("button");
    const button = {
      setButtonText: (text) => (element.setText(text), button),
      onClick: (listener) => element.addEventListener("click", listener),
    };
    configure(button);
  }
}

function drawDefinition(tab, { name, desc = "", control: definition, render }) {
  const row = new Setting(tab.containerEl).setName(name).setDesc(desc);
  if (render) return render(row);
  const { type, key, options, validate } = definition;
  row[{ toggle: "addToggle", dropdown: "addDropdown", text: "addText" }[type]]((component) => {
    if (options) component.addOptions(options);
    component.setValue(tab.getControlValue(key)).onChange((value) => {
      const problem = validate?.(value);
      row.setDesc(problem || desc);
      if (!problem) tab.setControlValue(key, value);
    });
  });
}

/** `declarative` draws the tab as Obsidian does from 1.13 on. */
export function openSettings(app, { declarative }) {
  const [tab] = app.settingTabs;
  const modal = new Modal(app).setTitle("Settings");
  modal.contentEl.append(tab.containerEl);
  if (declarative) {
    tab.containerEl.empty();
    for (const { heading, items } of tab.getSettingDefinitions()) {
      if (heading) new Setting(tab.containerEl).setName(heading).setHeading();
      for (const item of items) drawDefinition(tab, item);
    }
  } else {
    tab.display();
  }
  modal.open();
}
