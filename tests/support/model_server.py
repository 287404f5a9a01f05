"""A stand-in for an OpenAI-compatible endpoint, on loopback."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish_reason="stop", **more):
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    usage = {"prompt_tokens": 100, "completion_tokens": 7}
    return json.dumps({"choices": [choice], "usage": usage, **more}).encode()


def raw(body, status=200, **headers):
    return lambda request: request.send(body, status, **headers)


def error(status, **fields):
    return raw(json.dumps({"error": fields}).encode(), status)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(self)
        reply = self.server.script.pop(0) if self.server.script else self.server.usual
        # A client that has given up has closed the connection.
        with contextlib.suppress(OSError):
            self.send(completion(reply)) if isinstance(reply, str) else reply(self)

    def send(self, body, status=200, **headers):
        self.send_response(status)
        fields = {"content_type": "application/json", "content_length": len(body), **headers}
        for name, value in fields.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def first_listed_move(request):
    line = request.body["messages"][-1]["content"].split("Legal moves:\n")[1].split("\n")[0]
    request.send(completion(f"Let me see.\nMove: {line.split(':')[0].split(' to ')[0]}"))


class ModelServer(ThreadingHTTPServer):
    """Replies come from `script`, then from `usual`. Each is text, or a function of the request."""

    daemon_threads = False

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script, self.usual, self.requests = [], first_listed_move, []
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.spec = f"llm:base_url={self.url},model=pastry:8b"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *failure):
        self.closing.set()
        self.shutdown()
        self.server_close()
