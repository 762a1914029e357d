"""Acts as cloudflared or tailscale, from their documents. It listens only on loopback.

The first argument is a folder. Its file `mode` says how to behave, and may change meanwhile.
"""

import json
import os
import signal
import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

FOLDER, ARGUMENTS = Path(sys.argv[1]), sys.argv[2:]


def mode():
    return (FOLDER / "mode").read_text()


def record():
    with (FOLDER / "runs").open("a") as runs:
        print(json.dumps({"pid": os.getpid(), "arguments": ARGUMENTS}), file=runs)
    return len((FOLDER / "runs").read_text().splitlines())


def hang():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    time.sleep(120)


def cloudflared():
    name = (FOLDER / "name").read_text().format(run=record())
    assert Path(ARGUMENTS[ARGUMENTS.index("--config") + 1]).read_text() == "{}"
    if mode() == "refuse":
        sys.exit("ERR failed to unmarshal quick Tunnel: invalid character 'e'")
    if mode() == "fail":
        sys.exit('failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel"')
    if mode() == "hang":
        hang()
    # More than a pipe holds.
    print("INF a line of the log\n" * 20_000, file=sys.stderr, flush=True)

    class Metrics(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(503 if self.path == "/ready" and mode() == "offline" else 200)
            self.end_headers()
            self.wfile.write(json.dumps({"hostname": name}).encode())

    host, port = ARGUMENTS[ARGUMENTS.index("--metrics") + 1].split(":")
    HTTPServer((host, int(port)), Metrics).serve_forever()


def status():
    if mode() == "no daemon":
        sys.exit("failed to connect to local tailscaled")
    if mode() == "status hangs":
        hang()
    state = {"signed out": "NeedsLogin", "offline": "Stopped"}.get(mode(), "Running")
    link = "https://login.tailscale.test/a/1" if mode() == "signed out" else ""
    print("Warning: client version differs", file=sys.stderr)
    print(json.dumps({"BackendState": state, "AuthURL": link, "Self": {"Online": True}}))


def funnel():
    record()
    if mode() == "refuse":
        sys.exit("sending serve config: listener already exists for port 443")
    if mode() == "hang":
        hang()
    if mode().startswith("approve"):
        print("To enable, visit:\n\n\thttps://login.tailscale.test/f/funnel?node=n1\n", flush=True)
    while mode() == "approve":
        time.sleep(0.02)
    if mode() != "approve, but exit":
        name = (FOLDER / "name").read_text().format(run="box")
        print(f"Available on the internet:\n\nhttps://{name}/\n|-- proxy ...", flush=True)
        time.sleep(120)


{"tunnel": cloudflared, "status": status, "funnel": funnel}[ARGUMENTS[0]]()
