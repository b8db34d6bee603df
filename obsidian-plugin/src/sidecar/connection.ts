import { JSONRPCClient, type JSONRPCResponse } from "json-rpc-2.0";
import { type Endpoint, type Method, type Params, PROTOCOL_VERSION, type Pushes, type Reply } from "../protocol";

export type Push = { [Name in keyof Pushes]: { method: Name; params: Pushes[Name] } }[keyof Pushes];

const HELLO_TIMEOUT_MS = 20_000;
const CLOSED = "The connection to the sidecar closed.";

/** One WebSocket to the sidecar, speaking JSON-RPC. */
export class Connection {
  readonly closed: Promise<void>;
  private readonly socket: WebSocket;
  private readonly client: JSONRPCClient;

  constructor(
    private readonly endpoint: Endpoint,
    onPush: (push: Push) => void,
  ) {
    const socket = new WebSocket(endpoint.url);
    this.socket = socket;
    this.client = new JSONRPCClient((request) => {
      if (socket.readyState !== WebSocket.OPEN) throw new Error(CLOSED);
      socket.send(JSON.stringify(request));
    });
    socket.addEventListener("message", (event: MessageEvent<string>) => {
      const message = JSON.parse(event.data) as Push | JSONRPCResponse;
      if ("method" in message) onPush(message);
      else this.client.receive(message);
    });
    this.closed = new Promise((resolve) => {
      socket.addEventListener("close", () => {
        this.client.rejectAllPendingRequests(CLOSED);
        resolve();
      });
    });
  }

  async hello(): Promise<void> {
    const timer = window.setTimeout(() => this.close(), HELLO_TIMEOUT_MS);
    try {
      await Promise.race([new Promise((resolve) => this.socket.addEventListener("open", resolve)), this.closed]);
      await this.call("hello", { token: this.endpoint.token, protocol: PROTOCOL_VERSION });
    } finally {
      window.clearTimeout(timer);
    }
  }

  async call<M extends Method>(method: M, params: Params<M>): Promise<Reply<M>> {
    return (await this.client.request(method, params)) as Reply<M>;
  }

  close(): void {
    this.socket.close();
  }
}

export function errorCode(error: unknown): unknown {
  return error instanceof Error && "code" in error ? error.code : undefined;
}
