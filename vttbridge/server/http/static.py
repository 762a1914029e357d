"""The built clients, the schemas, and the tabletop packages with this server's address in."""

import base64
import gzip
import hashlib
import io
import re
import zipfile
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from vttbridge import __version__
from vttbridge.protocol import schema
from vttbridge.protocol.codec import encode

ROOT = Path(__file__).parents[2] / "static"
MODULE_ZIP = f"/foundry/vttbridge-{__version__}.zip"

_PAGES = {
    "/": "/web/index.html",
    "/overlay": "/overlay/index.html",
    # A service worker serves only pages at or below its own folder.
    "/service-worker.js": "/web/service-worker.js",
}
_SCHEMAS = {f"/schemas/{name}.json": name for name in schema.names()}
_TEMPLATES = ("/foundry/module.json", "/owlbear/manifest.json")
# Not the mimetypes module: on Windows it reads the registry, which often has .js wrong.
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".ts": "text/plain; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
    ".zip": "application/zip",
}


class Asset(NamedTuple):
    content_type: str
    body: bytes
    gzipped: bytes
    etag: str
    inline: dict[str, str]
    """What a content policy must name to allow a page's own `script` and `style` elements."""


def asset(path: str, address: str) -> Asset | None:
    path = _PAGES.get(path, path)
    if path in _SCHEMAS:
        return _built(path, "", 0)
    if (
        not re.fullmatch(r"(/\w[\w.-]{0,60}){1,5}", path, re.ASCII)
        or Path(path).suffix not in _TYPES
    ):
        return None
    file = ROOT / (_TEMPLATES[0] if path == MODULE_ZIP else path)[1:]
    if not file.is_file():
        return None
    addressed = path in (*_TEMPLATES, MODULE_ZIP)
    return _built(path, address if addressed else "", file.stat().st_mtime_ns)


@lru_cache(maxsize=128)
def _built(path: str, address: str, _modified: int) -> Asset:
    body = _module_zip(address) if path == MODULE_ZIP else _read(path, address)
    etag = f'W/"{hashlib.sha256(body).hexdigest()[:16]}"'
    inline = _inline_hashes(body if path.endswith(".html") else b"")
    return Asset(_TYPES[Path(path).suffix], body, gzip.compress(body, 6), etag, inline)


def _inline_hashes(page: bytes) -> dict[str, str]:
    hashes = {"script": "", "style": ""}
    for tag, text in re.findall(rb"<(script|style)[^>]*>(.*?)</\1>", page, re.DOTALL):
        if text:
            digest = base64.b64encode(hashlib.sha256(text).digest())
            hashes[tag.decode()] += f" 'sha256-{digest.decode()}'"
    return hashes


def _read(path: str, address: str) -> bytes:
    if path in _SCHEMAS:
        return encode(schema.document(_SCHEMAS[path]))
    body = (ROOT / path[1:]).read_bytes()
    if path in _TEMPLATES:
        values = {"address": address, "version": __version__, "download": address + MODULE_ZIP}
        for name, value in values.items():
            body = body.replace(b"{{%b}}" % name.encode(), value.encode())
    return body


def _module_zip(address: str) -> bytes:
    folder, buffer = ROOT / "foundry", io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as package:
        for file in sorted(folder.rglob("*.*")):
            name = file.relative_to(folder).as_posix()
            package.writestr(name, _read(f"/foundry/{name}", address))
    return buffer.getvalue()
