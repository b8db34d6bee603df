import { createElement, icons } from "lucide";

export function setIcon(parent, name) {
  const icon = icons[name.replace(/(?:^|-)(.)/g, (_, letter) => letter.toUpperCase())];
  if (!icon) throw new Error(`Lucide has no icon ${name}.`);
  parent.replaceChildren(createElement(icon, { class: "svg-icon" }));
}
