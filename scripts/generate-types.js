// Writes shared-schema/protocol.ts from the JSON Schema. With --check, fails if that file is stale.
import { readFile, writeFile } from "node:fs/promises";
import { compile } from "json-schema-to-typescript";

const SCHEMA_FILE = new URL("../shared-schema/protocol.schema.json", import.meta.url);
const TYPES_FILE = new URL("../shared-schema/protocol.ts", import.meta.url);

// The compiler knows tuples only by their draft-7 spelling.
const withOldTuples = (_key, value) => (value?.prefixItems ? { ...value, items: value.prefixItems } : value);

const schema = JSON.parse(await readFile(SCHEMA_FILE, "utf8"), withOldTuples);
const types = await compile(schema, "Protocol", {
  bannerComment: "// Generated from protocol.schema.json by `npm run schema`.",
  additionalProperties: false,
  maxItems: -1,
  style: { printWidth: 120 },
});

if (!process.argv.includes("--check")) {
  await writeFile(TYPES_FILE, types);
} else if (types !== (await readFile(TYPES_FILE, "utf8"))) {
  console.error("shared-schema/protocol.ts is stale. Run `npm run schema`.");
  process.exitCode = 1;
}
