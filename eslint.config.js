import js from "@eslint/js";
import obsidianmd from "eslint-plugin-obsidianmd";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

export default defineConfig(
  globalIgnores(["**/dist", "build", ".venv", "test-results", "shared-schema/protocol.ts"]),
  {
    ignores: ["scripts/**", "tests/**", "*.config.js"],
    extends: [obsidianmd.configs.recommended],
  },
  {
    files: ["obsidian-plugin/**/*.{ts,tsx}"],
    languageOptions: { parserOptions: { projectService: true }, globals: { LAYOUT_WORKER_SOURCE: "readonly" } },
    rules: {
      "obsidianmd/ui/sentence-case": ["error", { brands: ["Crosswire", "Obsidian", "Markdown"] }],
    },
  },
  {
    files: ["scripts/**/*.js", "tests/**/*.js", "*.config.js"],
    extends: [js.configs.recommended],
    // These files also hold functions that run in the host page.
    languageOptions: { globals: { ...globals.node, ...globals.browser, host: "readonly" } },
  },
  {
    files: ["tests/plugin/host/**/*.js"],
    languageOptions: { globals: { createDiv: "readonly", createEl: "readonly", bridge: "readonly" } },
  },
);
