import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/plugin/*.test.js"],
    // One file at a time, in one process: each test already runs a browser and a sidecar.
    fileParallelism: false,
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 45_000, interval: 40 } },
  },
});
