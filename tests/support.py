"""A vault on disk, and the three ways to reach it: an engine in this process, the CLI, and a real sidecar."""

import asyncio
import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import pytest
from websockets.sync.client import connect

from crosswire.engine.engine import Engine
from crosswire.protocol import all_operations
from crosswire.protocol.wire import dumps, shaped
from crosswire.vault.location import Place

SHARED = Path(__file__).resolve().parents[2] / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the shared corpora are not beside the checkout")
CROSSWIRE = [sys.executable, "-m", "crosswire"]
PATIENCE = 60
DAY = 86_400


def task(id=None, status="todo", body="", **fields):
    """The text of a plain task note."""
    fields = {"id": id, "status": status, **(fields or {"files": []})}
    lines = [f"{key}: {json.dumps(value)}" for key, value in fields.items() if value is not None]
    return "\n".join(["---", *lines, "---", body])


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return result


def git(folder, *arguments, **environment):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"]
    command = ["git", "-C", str(folder), *identity, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True, env=os.environ | environment).stdout


class Vault:
    def __init__(self, root):
        self.root = root.resolve()
        self.root.mkdir(parents=True, exist_ok=True)
        self.place = Place(self.root)
        self.cleanup = ExitStack()

    def write(self, files, days_ago=0):
        for path, content in files.items():
            file = self.root / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
            if days_ago:
                os.utime(file, (time.time() - days_ago * DAY,) * 2)
        return self

    def ask(self, method, **params):
        """As a lone command does it, with the reply as JSON data."""
        operation = all_operations()[method]

        async def run():
            engine = Engine(self.place)
            try:
                return await engine.call(operation, shaped(params, operation.params))
            finally:
                await engine.close()

        return json.loads(dumps(asyncio.run(run())))

    def findings(self, kind=None, **params):
        return [each for each in self.ask("health", **params)["findings"] if kind in (None, each["kind"])]

    def run(self, *arguments, **options):
        command = [*CROSSWIRE, *map(str, arguments)]
        options = {"cwd": self.root, "timeout": PATIENCE, **options}
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)

    def start(self, *arguments):
        """A command that runs until the end of the test."""
        pipe = subprocess.PIPE
        process = subprocess.Popen([*CROSSWIRE, *map(str, arguments)], cwd=self.root, stdin=pipe, stdout=pipe)
        self.cleanup.enter_context(process)
        self.cleanup.callback(process.kill)
        return process

    def serve(self, *arguments):
        return Sidecar(self, self.start("serve", "--vault", self.root, "--exit-with-stdin", *arguments))


class Sidecar:
    def __init__(self, vault, process):
        self.vault = vault
        self.process = process
        self.endpoint = json.loads(process.stdout.readline())

    def socket(self, **options):
        return self.vault.cleanup.enter_context(connect(self.endpoint["url"], proxy=None, max_size=None, **options))

    def client(self):
        client = Client(self.socket())
        client.ask("hello", token=self.endpoint["token"], protocol=1)
        return client


class Client:
    def __init__(self, socket):
        self.socket = socket
        self.pushes = []
        self.ids = count(1)

    def send(self, method, **params):
        request_id = next(self.ids)
        self.socket.send(json.dumps({"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}))
        return request_id

    def response(self):
        while "method" in (message := json.loads(self.socket.recv(PATIENCE))):
            self.pushes.append(message)
        return message

    def ask(self, method, **params):
        self.send(method, **params)
        response = self.response()
        assert "error" not in response, response["error"]
        return response["result"]

    def error(self, method, **params):
        self.send(method, **params)
        return self.response()["error"]

    def push(self, method, matching=lambda params: True):
        """The next push of this kind that matches. Earlier ones are dropped."""
        while True:
            message = self.pushes.pop(0) if self.pushes else json.loads(self.socket.recv(PATIENCE))
            if message.get("method") == method and matching(message["params"]):
                return message["params"]
