import type { Finding, Subject } from "../protocol";
import { KIND_NAMES, SEVERITY_NAMES, titleOf } from "../wording";

/** A list to paste into a note or a pull request. Text from notes stays text there. */
export function findingsAsMarkdown(findings: readonly Finding[]): string {
  return findings
    .flatMap(({ severity, kind, message, subjects, suggestion }) => [
      `- **${SEVERITY_NAMES[severity]}: ${KIND_NAMES[kind]}.** ${escaped(message)}`,
      ...subjects.map((subject) => `  - ${subjectAsMarkdown(subject)}`),
      ...(suggestion ? [`  - Suggestion: ${escaped(suggestion)}`] : []),
    ])
    .map((line) => `${line}\n`)
    .join("");
}

function subjectAsMarkdown({ id, title, path, line, origin }: Subject): string {
  const name = escaped(titleOf({ id, title }));
  if (origin !== "vault") return `${name} (${escaped(path)}:${line})`;
  const target = path.replace(/[\s%#?:&()<>[\]\\|^]/g, (character) =>
    character === "(" ? "%28" : character === ")" ? "%29" : encodeURIComponent(character),
  );
  return `[${name}](${target}), line ${line}`;
}

function escaped(text: string): string {
  return text.replace(/[\\`*_[\]<>#~=$%&|]/g, "\\$&").replace(/\s+/g, " ");
}
