/** A plain task note. Its first file is on line 6. */
export function task(id, { status = "in progress", files = [], after = [], title = `Work on ${id}`, body = "" } = {}) {
  const fileLines = files.length > 0 ? ["files:", ...files.map((file) => `  - ${file}`)] : [];
  const front = [`id: ${id}`, `status: ${status}`, `depends_on: [${after.join(", ")}]`, ...fileLines];
  return ["---", ...front, "---", `# ${title}`, "", body, ""].join("\n");
}
