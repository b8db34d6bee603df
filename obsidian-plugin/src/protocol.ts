// The generated protocol, with names for the parts that the generator leaves anonymous.
import type { Finding, Methods, Node, Protocol } from "../../shared-schema/protocol";

export type * from "../../shared-schema/protocol";

export type Entity = Node;
export type Severity = Finding["severity"];
export type Kind = Finding["kind"];
export type Status = NonNullable<Entity["status"]>;
export type Method = keyof Methods;
export type Params<M extends Method> = Methods[M]["params"];
export type Reply<M extends Method> = Methods[M]["reply"];

export const PROTOCOL_VERSION: Protocol["version"] = 1;
export const PROTOCOL_MISMATCH = -32002;
export const UNKNOWN_ENTITY = -32003;

/** Worst first. */
export const SEVERITIES: readonly Severity[] = ["critical", "warning", "info"];

export function isWorse(severity: Severity, than: Severity): boolean {
  return SEVERITIES.indexOf(severity) < SEVERITIES.indexOf(than);
}

export function worstOf(findings: readonly Finding[]): Severity | undefined {
  return SEVERITIES.find((severity) => findings.some((finding) => finding.severity === severity));
}

/** An entity's id as people write it: `task:AUTH-1` is `AUTH-1`. */
export function labelOf(id: string): string {
  return id.slice(id.indexOf(":") + 1);
}
