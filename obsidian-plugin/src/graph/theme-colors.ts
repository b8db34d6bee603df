import type { Tone } from "./layers";

/** The color that the stylesheet gives a tone, as 0xRRGGBB. A canvas reads whatever notation the theme uses. */
export function themeColor(within: HTMLElement, tone: Tone): number {
  const swatch = within.createSpan(`crosswire-swatch is-${tone}`);
  const color = swatch.win.getComputedStyle(swatch).backgroundColor;
  swatch.remove();
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!context) return 0;
  context.fillStyle = color;
  context.fillRect(0, 0, 1, 1);
  return new DataView(context.getImageData(0, 0, 1, 1).data.buffer).getUint32(0) >>> 8;
}
