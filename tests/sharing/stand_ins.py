"""Stand-ins for the tunnel programs and for the site that downloads come from."""

import hashlib
import json
import shlex
import shutil
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
import pytest

from tests.support.redis import HOST
from vttbridge.server.sharing import cloudflared_download


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


class Tunnels:
    def __init__(self, folder):
        self.folder = folder
        program = [sys.executable, "-I", Path(__file__).with_name("stand_in.py"), folder]
        for name in ("cloudflared", "tailscale"):
            script(folder / name, f'exec {shlex.join(map(str, program))} "$@"')
        self.set(mode="work", name="{run}.tunnel.test", runs="")

    def set(self, **files):
        for name, text in files.items():
            (self.folder / "next").write_text(text)
            (self.folder / "next").replace(self.folder / name)

    @property
    def runs(self):
        return [json.loads(line) for line in (self.folder / "runs").read_text().splitlines()]

    @property
    def alive(self):
        return [run["pid"] for run in self.runs if psutil.pid_exists(run["pid"])]


@pytest.fixture
def tunnels(tmp_path, monkeypatch):
    """They and curl are all that is on PATH, so no real tunnel can start."""
    made = Tunnels(tmp_path / "programs here")
    (made.folder / "curl").symlink_to(shutil.which("curl"))
    monkeypatch.setenv("PATH", str(made.folder))
    monkeypatch.setenv("no_proxy", "*")
    return made


@contextmanager
def download_site(content):
    """Redirects to the file, as GitHub does. Its `mode` can make it misbehave."""
    ended = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path != "/file":
                site.asked.append(self.path)
                self.send_response(403 if site.mode == "refuse" else 302)
                self.send_header("Location", "/file")
                self.end_headers()
                return
            body = site.content + (b"\n" if site.mode == "change" else b"")
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[:10] if site.mode in ("cut", "hang") else body)
            if site.mode == "hang":
                ended.wait(60)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer((HOST, 0), Handler) as site:
        site.url, site.content = f"http://{HOST}:{site.server_port}", content
        site.mode, site.asked = "work", []
        threading.Thread(target=site.serve_forever, args=(0.02,)).start()
        try:
            yield site
        finally:
            ended.set()
            site.shutdown()


@pytest.fixture
def release(tunnels, monkeypatch):
    """cloudflared is not installed, and this site has it."""
    program = (tunnels.folder / "cloudflared").read_bytes()
    (tunnels.folder / "cloudflared").unlink()
    with download_site(program) as site:
        monkeypatch.setattr(cloudflared_download, "RELEASE", site.url)
        monkeypatch.setattr(cloudflared_download.platform, "system", lambda: "Linux")
        monkeypatch.setattr(cloudflared_download.platform, "machine", lambda: "x86_64")
        digest = hashlib.sha256(program).hexdigest()
        monkeypatch.setitem(cloudflared_download.SHA256, "linux-amd64", digest)
        yield site
