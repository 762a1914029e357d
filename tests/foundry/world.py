"""A simulated Foundry server. Like the real one, it sends every setting and message to everyone."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from websockets import ConnectionClosed, Headers, Response
from websockets.asyncio.server import broadcast, serve

from tests.support.redis import HOST

PAGES = Path(__file__).parent / "simulated"
PREFIX = "/vtt/"
TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
USERS = {"gm": "Gwen", "gm2": "Gus", "ann": "Ann", "bob": "Bob"}


class RefusedError(Exception):
    pass


class World:
    """`package` is the module's zip. `duplicates` is what a message with a used id meets."""

    def __init__(self, package, generation, duplicates):
        self.package, self.generation, self.duplicates = package, generation, duplicates
        self.settings, self.messages, self.documents, self.packs = {}, {}, {}, {}
        self.sockets = {}
        self.heard = []
        """Every frame from a browser, any of which Foundry might pass on to all."""
        self.creations = []
        """The id of each message that a browser tried to create."""
        self.before_create = self.after_create = None

    @asynccontextmanager
    async def running(self):
        async with serve(self._converse, HOST, 0, process_request=self._file) as server:
            self.port = server.sockets[0].getsockname()[1]
            yield self

    def file(self, path):
        """The content type and bytes at a path below the prefix."""
        name = path.removeprefix(PREFIX) or "index.html"
        packed = name.removeprefix("modules/vttbridge/")
        body = (PAGES / name).read_bytes() if packed == name else self.package.read(packed)
        return TYPES.get(Path(name).suffix, "application/json"), body

    def _file(self, _socket, request):
        path = urlsplit(request.path).path
        if path == f"{PREFIX}socket":
            return None
        kind, body = self.file(path)
        headers = {"Content-Type": kind, "Content-Length": len(body), "Connection": "close"}
        return Response(HTTPStatus.OK, "OK", Headers({k: str(v) for k, v in headers.items()}), body)

    def push(self, kind, data, sockets=None):
        frame = json.dumps({"type": kind, "data": data})
        broadcast(self.sockets if sockets is None else sockets, frame)

    def set(self, key, value):
        self._setting("gm", {"name": f"vttbridge.{key}", "value": value})

    def add(self, uuid, name, **more):
        kind = uuid.split(".")[-2]
        self.documents[uuid] = {"uuid": uuid, "name": name, "documentName": kind, **more}
        self.push("document", self.documents[uuid])
        return self.documents[uuid]

    def clear_chat(self):
        self.messages.clear()
        self.push("clear", None)

    async def _converse(self, socket):
        [user] = parse_qs(urlsplit(socket.request.path).query)["user"]
        self.push("user", {"id": user, "active": True})
        self.sockets[socket] = user
        self.push("world", self._everything(user), [socket])
        with suppress(ConnectionClosed):
            async for frame in socket:
                self.heard.append(frame)
                await self._answer(socket, **json.loads(frame))
        del self.sockets[socket]
        self.push("user", {"id": user, "active": user in self.sockets.values()})

    def _everything(self, user):
        online = self.sockets.values()
        return {
            "generation": self.generation,
            "user": user,
            "users": [
                {"id": id, "name": name, "isGM": "gm" in id, "active": id in online}
                | {"character": f"Actor.{id}"}
                for id, name in USERS.items()
            ],
            "settings": self.settings,
            "messages": list(self.messages.values()),
            "documents": list(self.documents.values()),
            "packs": self.packs,
        }

    async def _answer(self, socket, id, type, data):
        user, error = self.sockets[socket], None
        try:
            match type:
                case "emit":
                    others = [other for other in self.sockets if other is not socket]
                    self.push("emit", data | {"sender": user}, others)
                case "setting":
                    self._setting(user, data)
                case "update":
                    self._update(user, **data)
                case "edit":
                    self.edit(user, **data)
                case "create":
                    await self._create(user, data)
        except RefusedError as refusal:
            error = str(refusal)
        self.push("answer", {"id": id, "error": error}, [socket])

    def _setting(self, user, data):
        if "gm" not in user:
            raise RefusedError("Only a GM may change a world setting")
        self.settings[data["name"]] = data["value"]
        self.push("setting", data)

    def _update(self, user, uuid, changes):
        document = self.documents[uuid]
        if "gm" not in user and user not in document.get("owners", ()):
            raise RefusedError("Only an owner may update an actor")
        for path, value in changes.items():
            *parents, leaf = path.split(".")
            at = document
            for key in parents:
                at = at.setdefault(key, {}) if parents[0] == "flags" else at.get(key, {})
            # A path outside the game system's schema is dropped without a word.
            if parents[:1] == ["flags"] or leaf in at:
                at[leaf] = value
        self.push("document", document)

    def edit(self, user, id, changes):
        message = self.messages[id]
        if "gm" not in user and user != message["author"]:
            raise RefusedError("Only its author or a GM may change a message")
        message.update(changes)
        self.push("edit", {"message": message, "changes": changes, "user": user})

    async def _create(self, user, data):
        self.creations.append(data["_id"])
        if self.before_create:
            await self.before_create(user)
        if data["author"] != user and "gm" not in user:
            raise RefusedError("Only a GM may post as another user")
        if data["_id"] in self.messages and self.duplicates == "reject":
            raise RefusedError("That id is in use")
        self.messages[data["_id"]] = data
        self.push("message", data)
        if self.after_create:
            await self.after_create(user)


async def until(condition):
    async with asyncio.timeout(20):
        while not (found := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return found
