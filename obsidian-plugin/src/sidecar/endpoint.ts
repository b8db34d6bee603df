import type { Endpoint } from "../protocol";

/** Null unless the text is an endpoint on this computer. */
export function parseEndpoint(text: string): Endpoint | null {
  try {
    const endpoint = JSON.parse(text) as Endpoint;
    const { protocol, hostname } = new URL(endpoint.url);
    return protocol === "ws:" && hostname === "127.0.0.1" && typeof endpoint.token === "string" ? endpoint : null;
  } catch {
    return null;
  }
}
