"""Everything on the server's port that is not a WebSocket."""

import hmac
import ipaddress
import logging
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import urlsplit

from prometheus_client import CONTENT_TYPE_LATEST
from websockets import Headers, Request, Response

from vttbridge.admin.addresses import checked_address
from vttbridge.live.damage import damaged_tables
from vttbridge.live.time_slices import CpuTimer
from vttbridge.model.answers import RefusedError
from vttbridge.server import metrics
from vttbridge.server.connection import Connection
from vttbridge.server.http import static
from vttbridge.server.limits import remote_ip
from vttbridge.server.services import Services
from vttbridge.store import StoreUnavailableError
from vttbridge.table.steps import one_step

log = logging.getLogger(__name__)

OWLBEAR = ("https://www.owlbear.rodeo", "https://owlbear.rodeo")
_MODULE_COST = 50
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Via")


async def respond(services: Services, socket: Connection, request: Request) -> Response | None:
    path = request.path.partition("?")[0]
    # Each new Host header has the module zipped afresh.
    cost = _MODULE_COST if path == static.MODULE_ZIP else 1
    try:
        if path != "/healthz" and not services.limits.requests.take(socket.address, cost):
            response = _text(HTTPStatus.TOO_MANY_REQUESTS, "Too many requests. Try again soon.")
        elif path == "/ws":
            return None
        else:
            response = await _route(services, socket, request, path)
    except Exception:
        log.exception("An HTTP request failed")
        response = _text(HTTPStatus.INTERNAL_SERVER_ERROR, "That failed. The host's log says why.")
    if request.method == "HEAD":
        response.body = b""
    return response


async def _route(services: Services, socket: Connection, request: Request, path: str) -> Response:
    if request.method not in ("GET", "HEAD"):
        response = _text(HTTPStatus.METHOD_NOT_ALLOWED, "Only GET and HEAD are served.")
        response.headers["Allow"] = "GET, HEAD"
        return response
    if path == "/healthz":
        return await _health(services)
    if path == "/metrics":
        return _metrics(services, socket, request)
    return await CpuTimer(services.limits.slices).run(one_step(_file, services, request, path))


def _response(status: HTTPStatus, content_type: str, body: bytes) -> Response:
    headers = {
        "Content-Type": content_type,
        "Content-Length": str(len(body)),
        "Connection": "close",
        "Cache-Control": "no-cache",
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
    }
    return Response(status.value, status.phrase, Headers(headers), body)


def _text(status: HTTPStatus, text: str) -> Response:
    return _response(status, "text/plain; charset=utf-8", f"{text}\n".encode())


def _header(request: Request, name: str) -> str:
    return ", ".join(request.headers.get_all(name))


async def _health(services: Services) -> Response:
    try:
        await services.health.check()
        # Still 200, or a load balancer would take the whole tables offline too.
        damaged = len(await damaged_tables(services.store))
        remark = f". Damaged tables: {damaged}. See the host page" if damaged else ""
        response = _text(HTTPStatus.OK, f"vttbridge is ready{remark}")
    except StoreUnavailableError as error:
        services.health.failed(error)
        response = _text(HTTPStatus.SERVICE_UNAVAILABLE, "vttbridge cannot write to its store")
    # The host page tries the public address from wherever the page itself was opened.
    response.headers["Access-Control-Allow-Origin"] = "*"
    return response


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    return host == "localhost"


def _metrics(services: Services, socket: Connection, request: Request) -> Response:
    if token := services.settings.metrics_token:
        given = _header(request, "Authorization").encode(errors="replace")
        allowed = hmac.compare_digest(given, f"Bearer {token}".encode())
    else:
        # A tunnel or proxy on this machine brings the public in from a loopback address, and
        # need not say so. A server that has a public address treats no client as local.
        published = services.address.public or services.limits.proxies
        relayed = published or any(name in request.headers for name in _PROXY_HEADERS)
        local = remote_ip(socket.remote_address).is_loopback
        allowed = (
            local and not relayed and _is_loopback(_header(request, "Host").rpartition(":")[0])
        )
    if not allowed:
        return _text(HTTPStatus.FORBIDDEN, "Metrics need the token given with --metrics-token.")
    body = metrics.exposition(
        connections=services.limits.connections.total,
        tables=len(services.runners),
        store_up=services.health.up,
    )
    return _response(HTTPStatus.OK, CONTENT_TYPE_LATEST, body)


def _address_for(services: Services, request: Request) -> str:
    """With no public address set, the one that this client reached us by is the best there is."""
    scheme = "https" if _header(request, "X-Forwarded-Proto") == "https" else "http"
    with suppress(RefusedError):
        return services.address.public or checked_address(f"{scheme}://{_header(request, 'Host')}")
    return services.address.current


def _policy(services: Services, path: str, inline: dict[str, str]) -> str:
    ancestors = "'self'"
    if path.startswith("/owlbear/"):
        ancestors = " ".join((*OWLBEAR, *services.settings.frame_ancestors))
    public = urlsplit(services.address.public or "")
    probe = ""
    if public.netloc and "[" not in public.netloc:
        probe = f" {public.geturl()}/healthz {public.geturl().replace('http', 'ws', 1)}/ws"
    # OBS adds a source's Custom CSS as an inline style element.
    styles = "'self' 'unsafe-inline'" if path == "/overlay" else "'self'"
    return (
        f"default-src 'none'; script-src 'self'{inline['script']}; "
        f"style-src {styles}{inline['style']}; img-src 'self' data:; "
        f"connect-src 'self'{probe}; frame-src 'self'; base-uri 'none'; form-action 'none'; "
        f"frame-ancestors {ancestors}"
    )


def _file(services: Services, request: Request, path: str) -> Response:
    asset = static.asset(path, _address_for(services, request))
    if asset is None:
        return _text(HTTPStatus.NOT_FOUND, "There is nothing at this address.")
    if asset.etag in _header(request, "If-None-Match"):
        response = _response(HTTPStatus.NOT_MODIFIED, asset.content_type, b"")
        del response.headers["Content-Length"]
    elif "gzip" in _header(request, "Accept-Encoding") and path != static.MODULE_ZIP:
        response = _response(HTTPStatus.OK, asset.content_type, asset.gzipped)
        response.headers["Content-Encoding"] = "gzip"
    else:
        response = _response(HTTPStatus.OK, asset.content_type, asset.body)
    response.headers.update(
        {
            "ETag": asset.etag,
            "Vary": "Accept-Encoding",
            "Content-Security-Policy": _policy(services, path, asset.inline),
            # These files hold no secret, and tabletops on other origins load them.
            "Access-Control-Allow-Origin": "*",
        }
    )
    return response
