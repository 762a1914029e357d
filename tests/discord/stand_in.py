"""Discord's webhooks on loopback, written from its documentation."""

import json
import re
import threading
from collections import deque
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qs, urlsplit

from tests.support.redis import HOST
from vttbridge.server.discord import poster, webhook

ID, TOKEN = "123456789012345678", "s3cret-" + "x" * 61
WEBHOOK = f"https://discord.com/api/webhooks/{ID}/{TOKEN}"


def redirect(port, setattr=setattr):
    """Make the server in this process use a stand-in, and hurry. Only code can do this."""

    def connection():
        return HTTPConnection(HOST, port, timeout=webhook.TIMEOUT_SECONDS)

    setattr(webhook, "connection", connection)
    setattr(poster, "EVERY_SECONDS", 0.03)
    setattr(poster, "RETRY_SECONDS", (0.03,))


class Discord(ThreadingHTTPServer):
    """`faults` answer the next posts, and `outage` every request.

    A fault is a status, a body and headers, or "hang", which posts and never answers.
    """

    def __init__(self):
        super().__init__((HOST, 0), _Handler)
        self.port = self.server_address[1]
        self.messages, self.requests, self.invalid = {}, [], []
        self.faults, self.outage = deque(), None
        self.ids, self.released = count(10**17), threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()

    @property
    def text(self):
        """All that the channel shows, with Discord's escapes read."""
        shown = (m["embeds"][0]["description"] for m in list(self.messages.values()))
        return re.sub(r"\\([^\w\s]|_)", r"\1", "\n".join(shown))

    @property
    def pinged(self):
        return [user for m in list(self.messages.values()) for user in _pings(m)]


def _pings(message):
    allowed = message.get("allowed_mentions", {"parse": ["users"]})
    users = re.findall(r"<@(\d+)>", message.get("content", ""))
    return [u for u in users if "users" in allowed["parse"] or u in allowed.get("users", ())]


def _fits(message):
    sizes = [len(embed["description"].encode("utf-16-le")) // 2 for embed in message["embeds"]]
    return len(message.get("content", "")) <= 2000 and all(0 < size <= 4096 for size in sizes)


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        discord = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "null")
        discord.requests.append((self.command, self.path))
        fault = discord.outage
        if not fault and self.command == "POST" and discord.faults:
            fault = discord.faults.popleft()
        if fault == "hang":
            self._act(body)
            discord.released.wait(60)
            return
        status, answer, *headers = fault or self._act(body)
        data = b"" if answer is None else json.dumps(answer).encode()
        self.send_response(status)
        for name, value in dict(*headers, **{"Content-Length": len(data)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PATCH = do_DELETE = _serve  # noqa: N815

    def _act(self, body):
        discord, url = self.server, urlsplit(self.path)
        found = re.fullmatch(rf"/api/v10/webhooks/{ID}/{TOKEN}(?:/messages/(\d+))?", url.path)
        if not self.headers["User-Agent"].startswith("DiscordBot ("):
            return 403, None
        if not found:
            return 404, {"code": 10015, "message": "Unknown Webhook"}
        if self.command == "GET":
            return 200, {"id": ID, "name": "Captain Hook", "token": TOKEN, "url": WEBHOOK}
        if found[1] and found[1] not in discord.messages:
            return 404, {"code": 10008, "message": "Unknown Message"}
        if self.command == "DELETE":
            del discord.messages[found[1]]
            return 204, None
        if not _fits(body) or body["allowed_mentions"]["parse"]:
            discord.invalid.append(body)
            return 400, {"code": 50035, "message": "Invalid Form Body"}
        discord.messages[message := found[1] or str(next(discord.ids))] = body
        waited = found[1] or parse_qs(url.query).get("wait") == ["true"]
        return (200, {"id": message, **body}) if waited else (204, None)

    def log_message(self, *_):
        pass
