import { setup } from "obsidian-test-mocks/setup";

setup();

// The main window may lie hidden and undrawn behind a pop-out, and its observers then hear nothing of that.
window.ResizeObserver = class extends ResizeObserver {
  constructor(report) {
    super((entries) => entries.every(({ target }) => target.win === window) && report(entries));
  }
};

const migrations = new Set();

HTMLElement.prototype.onWindowMigrated = function (listener) {
  const migration = { element: this, listener };
  migrations.add(migration);
  return () => migrations.delete(migration);
};

/** As in the app, the new window has its own document and classes, with the same styles and DOM helpers. */
export function moveToNewWindow(element) {
  const popout = window.open("about:blank", "_blank", "popup,width=900,height=600");
  for (const name of ["Node", "Element", "HTMLElement"]) {
    for (const [key, helper] of Object.entries(Object.getOwnPropertyDescriptors(window[name].prototype))) {
      if (!Object.hasOwn(popout[name].prototype, key)) Object.defineProperty(popout[name].prototype, key, helper);
    }
  }
  const { head, body } = popout.document;
  for (const { href } of document.querySelectorAll("link"))
    head.createEl("link", { attr: { rel: "stylesheet", href } });
  body.className = document.body.className;
  body.createDiv("workspace").append(element);
  for (const each of [...migrations]) if (element.contains(each.element)) each.listener(popout);
}
