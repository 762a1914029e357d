"""One request to a Discord webhook, and what its answer means."""

import asyncio
import ssl
import threading
from concurrent.futures import Future
from contextlib import closing, suppress
from functools import cache
from http.client import HTTPConnection, HTTPException, HTTPMessage, HTTPSConnection
from typing import Any, Literal, NamedTuple

import msgspec

from vttbridge import __version__
from vttbridge.live.discord_channel import Webhook

TIMEOUT_SECONDS = 8.0
"""For connecting, and again for the answer."""
_MAX_ANSWER_BYTES = 2**17
_MAX_WAIT_SECONDS = 86_400
_UNKNOWN_MESSAGE, _NEEDS_THREAD = 10008, 220001
_HEADERS = {
    "Content-Type": "application/json",
    "User-Agent": f"DiscordBot (vttbridge, {__version__})",
}

Method = Literal["GET", "POST", "PATCH", "DELETE"]


class Answer(NamedTuple):
    """After `later`, Discord has done nothing. After `unknown`, it may have done what was asked.

    `refused` is about this request, and `gone` about the webhook. A `problem` is for the GM,
    and always in our own words, since Discord's or an exception's could hold the webhook.
    """

    result: Literal["done", "later", "unknown", "refused", "gone"]
    problem: str = ""
    wait: float = 0
    id: str = ""
    name: str = ""


class _Body(msgspec.Struct):
    id: str = ""
    name: str | None = None
    code: int = 0
    retry_after: float = 0


_NO_ANSWER = Answer("unknown", "Discord does not answer.")


@cache
def _certificates() -> ssl.SSLContext:
    return ssl.create_default_context()


def connection() -> HTTPConnection:
    """The only place that names a host. It follows no redirect."""
    return HTTPSConnection("discord.com", timeout=TIMEOUT_SECONDS, context=_certificates())


async def request(webhook: Webhook, method: Method, body: Any = None, message: str = "") -> Answer:
    path = f"/api/v10/webhooks/{webhook.id}/{webhook.token}"
    path += f"/messages/{message}" if message else ""
    # Without `wait`, Discord reports success even for a message that it lost.
    query = ["wait=true"] * (method == "POST")
    query += [f"thread_id={webhook.thread}"] * bool(webhook.thread and method != "GET")
    path += f"?{'&'.join(query)}" if query else ""
    answer: Future[Answer] = Future()
    answer.set_running_or_notify_cancel()
    data = body and msgspec.json.encode(body)
    # Not a pool's thread: one that hangs would hold up the store's files, and the server's exit.
    threading.Thread(
        target=lambda: answer.set_result(_exchange(method, path, data)), daemon=True
    ).start()
    try:
        return await asyncio.wait_for(asyncio.wrap_future(answer), 2 * TIMEOUT_SECONDS)
    except TimeoutError:
        return _NO_ANSWER


def _exchange(method: str, path: str, data: bytes | None) -> Answer:
    with closing(connection()) as discord:
        try:
            discord.connect()
        except ssl.SSLCertVerificationError:
            return Answer("later", "The server's computer does not trust Discord's certificate.")
        except OSError:
            return Answer("later", "The server cannot reach Discord.")
        try:
            discord.request(method, path, data, _HEADERS)
            with discord.getresponse() as response:
                return _meaning(response.status, response.headers, response.read(_MAX_ANSWER_BYTES))
        except (OSError, HTTPException):
            return _NO_ANSWER


def _seconds(value: str | float | None) -> float:
    with suppress(ValueError):
        if (seconds := float(value or 0)) > 0:
            return min(seconds, _MAX_WAIT_SECONDS)
    return 0


def _meaning(status: int, headers: HTTPMessage, data: bytes) -> Answer:
    try:
        body = msgspec.json.decode(data, type=_Body)
    except (msgspec.DecodeError, UnicodeError):
        body = _Body()
    spent = headers.get("X-RateLimit-Remaining") == "0"
    wait = _seconds(headers.get("X-RateLimit-Reset-After")) if spent else 0
    if 200 <= status < 300 or body.code == _UNKNOWN_MESSAGE:
        message = body.id if body.id.isascii() and body.id.isdigit() else ""
        return Answer("done", "", wait, message, (body.name or "")[:80])
    if status == 429:
        wait = _seconds(body.retry_after) or _seconds(headers.get("Retry-After"))
        return Answer("later", "Discord has asked for fewer posts.", wait)
    if status in (401, 404):
        return Answer("gone", "Discord does not know this webhook. It may have been deleted.")
    if body.code == _NEEDS_THREAD:
        return Answer("gone", "This webhook belongs to a forum. Make one in a text channel.")
    if status in (400, 413):
        return Answer("refused", "Discord refused a post, which was left out.", wait)
    # From 504 up, Discord's proxy has given up waiting, and the post may yet appear.
    return Answer("unknown" if status >= 504 else "later", f"Discord answers with error {status}.")
