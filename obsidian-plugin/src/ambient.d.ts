/** The part of Electron that the plugin uses. Obsidian supplies the module. */
declare module "electron" {
  export const shell: {
    /** Resolves to what went wrong, or to an empty string. */
    openPath(path: string): Promise<string>;
    showItemInFolder(path: string): void;
  };
}

/** `map/layout.worker.ts`, bundled. A plugin is one file, so the build puts the worker in it as text. */
declare const LAYOUT_WORKER_SOURCE: string;
