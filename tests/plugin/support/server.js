// Serves the host page, and relays its WebSockets to the sidecar under the Origin that the app has.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { build } from "esbuild";
import { WebSocket, WebSocketServer } from "ws";
import { DIST, ROOT } from "./paths.js";

const HOST = join(ROOT, "tests/plugin/host");
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".json": "application/json" };

let files;

async function readFiles() {
  const codemirror = ["state", "view"].map((name) => `@codemirror/${name}`);
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    entryPoints: [join(HOST, "page.js")],
    bundle: true,
    write: false,
    alias: Object.fromEntries(codemirror.map((name) => [name, name])),
  });
  const served = new Map([["/page.js", outputFiles[0].text]]);
  for (const name of ["index.html", "theme.css", "host.css"]) served.set(`/${name}`, await readFile(join(HOST, name)));
  for (const name of ["main.js", "manifest.json", "styles.css"]) {
    served.set(`/plugin/${name}`, await readFile(join(DIST, name)));
  }
  return served;
}

export class HostServer {
  /** Every request that the plugin has sent. */
  requests = [];
  /** The name of a push that is kept from the plugin. */
  muted = null;
  /** May change a request on its way, to play a plugin of another version. */
  rewrite = (request) => request;

  async start() {
    const served = await (files ??= readFiles());
    this.http = createServer(({ url }, response) => {
      response.writeHead(served.has(url) ? 200 : 404, { "content-type": TYPES[extname(url)] ?? "text/plain" });
      response.end(served.get(url));
    });
    this.sockets = new WebSocketServer({ server: this.http });
    this.sockets.on("connection", (page, { url }) => this.relay(page, new URLSearchParams(url.slice(1)).get("to")));
    await once(this.http.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${this.http.address().port}/index.html`;
  }

  relay(page, url) {
    const sidecar = new WebSocket(url, { origin: "app://obsidian.md" });
    const opened = new Promise((resolve) => sidecar.on("open", resolve));
    page.on("message", async (text) => {
      const request = this.rewrite(JSON.parse(text));
      this.requests.push(request);
      await opened;
      sidecar.send(JSON.stringify(request));
    });
    sidecar.on("message", (data, binary) => {
      if (!this.muted || JSON.parse(data).method !== this.muted) page.send(data, { binary });
    });
    sidecar.on("error", () => page.terminate());
    sidecar.on("close", () => page.close());
    page.on("close", () => sidecar.terminate());
  }

  push(method, params) {
    for (const socket of this.sockets.clients) socket.send(JSON.stringify({ jsonrpc: "2.0", method, params }));
  }

  dropConnections() {
    for (const socket of this.sockets.clients) socket.terminate();
  }

  stop() {
    this.dropConnections();
    this.http.closeAllConnections();
    this.http.close();
  }
}
