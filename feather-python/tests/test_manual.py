"""Runs the manual's Python, with a loopback endpoint in place of a model."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs" / "python.md"


def test_the_examples_run(monkeypatch, capsys):
    replies, requests = iter(["{name: 'Acme Corp', quantity: 'a dozen'}", "{name: 'Acme Corp', quantity: 12}"]), []

    class Endpoint(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            choice = {"message": {"role": "assistant", "content": next(replies)}, "finish_reason": "stop"}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [choice]}).encode())

    with HTTPServer(("127.0.0.1", 0), Endpoint) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        code = "".join(re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL))
        exec(code.replace(":11434", f":{server.server_port}"), {"__name__": "manual"})  # noqa: S102
        server.shutdown()
    assert "quantity: expected an integer" in requests[1]["messages"][-1]["content"]
    assert "name='Acme Corp' quantity=12" in capsys.readouterr().out
