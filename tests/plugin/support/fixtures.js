import { afterAll, expect, onTestFinished } from "vitest";
import { launchChromium, Obsidian } from "./obsidian.js";

let browser;

afterAll(async () => {
  await browser?.close();
  browser = undefined;
});

/** Opens a prepared vault for the length of one test, which fails if the page throws. */
export async function openWindow(app) {
  onTestFinished(async () => {
    await app.close();
    expect(app.errors).toEqual([]);
  });
  return app.open((browser ??= await launchChromium()));
}

/** A vault of these files, with the plugin enabled and caught up. */
export async function openVault(files, options = {}) {
  const app = await openWindow(await Obsidian.withVault({ files, ...options }));
  await app.enable();
  await app.ready();
  return app;
}

export const count = (locator) => expect.poll(() => locator.count());
export const text = (locator) => expect.poll(async () => (await locator.allInnerTexts()).join("\n"));
export const texts = (locator) => expect.poll(() => locator.allTextContents());
export const button = (within, name) => within.getByRole("button", { name, exact: true });
