"""A local server that answers, and fails, in the documented forms of the Ollama, OpenAI and Anthropic APIs."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ERROR_TYPES = {401: "authentication_error", 429: "rate_limit_error", 500: "api_error", 529: "overloaded_error"}
TOKENS_IN, TOKENS_OUT = 400, 1000


def graph_of(passage):
    """Relates the first word to the last, and adds a name that is not in the passage."""
    first, *_, last = passage.rstrip(".").split()
    entities = [{"name": name, "type": "concept", "confidence": 0.99} for name in (first, last, "Invented")]
    relation = {"subject": first, "predicate": "part_of", "object": last, "wording": "", "confidence": 0.99}
    return json.dumps({"entities": entities, "relations": [relation, {**relation, "object": "Invented"}]})


def reply_to(path, content, ending):
    if path == "/api/chat":
        reason = "length" if ending == "cut off" else "stop"
        message = {"role": "assistant", "content": content}
        return {"message": message, "done_reason": reason, "prompt_eval_count": TOKENS_IN, "eval_count": TOKENS_OUT}
    if path.endswith("/messages"):
        return {
            "type": "message",
            "content": [{"type": "text", "text": content}],
            "stop_reason": {"cut off": "max_tokens", "refuse": "refusal"}.get(ending, "end_turn"),
            "usage": {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT},
        }
    message = {"content": None, "refusal": content} if ending == "refuse" else {"content": content}
    return {
        "choices": [{"message": message, "finish_reason": "length" if ending == "cut off" else "stop"}],
        "usage": {"prompt_tokens": TOKENS_IN, "completion_tokens": TOKENS_OUT},
    }


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, request = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":
            return self.answer(200, server.shown)
        passage = request["messages"][-1]["content"]
        server.requests.append(request)
        act = server.script.pop(0) if server.script else "answer"
        if act == "hang":
            return server.closing.wait()
        if isinstance(act, int):
            message = f"Failed for {self.headers['Authorization'] or self.headers['X-Api-Key']}"
            error = message if self.path == "/api/chat" else {"type": ERROR_TYPES.get(act), "message": message}
            return self.answer(act, {"type": "error", "error": error})
        content = {"refuse": "I can't help.", "cut off": graph_of(passage)[:50], "malformed": '{"entities": 3}'}
        return self.answer(
            200, [] if act == "nonsense" else reply_to(self.path, content.get(act, graph_of(passage)), act)
        )

    def answer(self, status, body):
        data = json.dumps(body).encode()
        self.send_response(status)
        headers = {"Content-Type": "application/json", "Content-Length": len(data), "Retry-After-Ms": 1}
        for name, value in {**headers, "Location": f"{self.server.url}/elsewhere"}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    """`script` says what to do with the coming requests: a status, or a word. After it, all are answered."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests, self.shown = [], [], {}
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()
