// node minisearch.js NODE_MODULES VAULT QUERIES.json: index a vault as Omnisearch does, and time the queries.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";

const [modules, vault, queries] = process.argv.slice(2);
const MiniSearch = createRequire(join(modules, "peer.js"))("minisearch");

const notes = readdirSync(vault, { recursive: true })
  .filter((path) => path.endsWith(".md"))
  .map((path) => ({ id: path, title: basename(path, ".md"), text: readFileSync(join(vault, path), "utf8") }));

const started = performance.now();
const index = new MiniSearch({ fields: ["title", "text"] });
index.addAll(notes);
const seconds = (performance.now() - started) / 1000;

const milliseconds = JSON.parse(readFileSync(queries, "utf8")).map((query) => {
  const before = performance.now();
  index.search(query, { prefix: true, fuzzy: 0.2, boost: { title: 2 } }).slice(0, 10);
  return performance.now() - before;
});
console.log(JSON.stringify({ seconds, milliseconds, megabytes: process.memoryUsage().rss / 2 ** 20 }));
