"""A simulated Owlbear Rodeo room. It answers the real SDK's messages, for one page per tab."""

import asyncio
import json
import secrets
from collections import Counter

LIMIT = 16_000
THEMES = {
    "DARK": {
        "primary": {"main": "#bb99ff", "light": "#d4bfff", "dark": "#826bb2"},
        "background": {"default": "#1e2231", "paper": "#222639"},
        "text": {"primary": "#fff", "secondary": "#ffffffb3", "disabled": "#ffffff80"},
    },
    "LIGHT": {
        "primary": {"main": "#9966ff", "light": "#ad84ff", "dark": "#6b47b2"},
        "background": {"default": "#dde1ee", "paper": "#f1f3f9"},
        "text": {"primary": "#000000de", "secondary": "#00000099", "disabled": "#00000061"},
    },
}


def theme(mode):
    colors = THEMES[mode]["primary"] | {"contrastText": "#000000de"}
    return THEMES[mode] | {"mode": mode, "primary": colors, "secondary": colors}


async def until(condition):
    """Its first true value."""
    async with asyncio.timeout(30):
        while not (value := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return value


class RefusalError(Exception):
    pass


class Room:
    def __init__(self, host_url, manifest_url):
        self.host_url, self.manifest_url = host_url, manifest_url
        self.id = secrets.token_urlsafe(9)
        self.tabs = []
        self.metadata = {}
        self.broadcasts = []
        self.heard = []
        """Every message that any extension frame gave to the host."""
        self.faults = []

    async def join(self, context, name, role="PLAYER", *, player=None, refuse=(), ignore=()):
        """A new tab. Its host refuses, or never answers, each listed call once."""
        tab = Tab(self, await context.new_page(), name, role, player or f"{name.lower()}-id")
        tab.refuse, tab.ignore = Counter(refuse), Counter(ignore)
        await tab.page.expose_function("toRoom", tab.receive)
        await tab.load()
        return tab

    async def announce_party(self):
        for tab in list(self.tabs):
            await tab.push("PARTY_SUBSCRIBE", "PARTY_EVENT_CHANGE", {"players": tab.party})

    async def set_metadata(self, update):
        if len(json.dumps(self.metadata | update)) > LIMIT:
            raise RefusalError
        self.metadata |= update
        for tab in list(self.tabs):
            event = {"metadata": self.metadata}
            await tab.push("ROOM_METADATA_SUBSCRIBE", "ROOM_METADATA_EVENT_CHANGE", event)

    async def broadcast(self, sender, channel, data):
        if len(json.dumps(data)) > LIMIT:
            raise RefusalError
        self.broadcasts.append((sender, data))
        event = {"data": data, "connectionId": sender.player["connectionId"]}
        for tab in [tab for tab in self.tabs if tab is not sender]:
            await tab.push(f"BROADCAST_SUBSCRIBE{channel}", f"BROADCAST_MESSAGE_{channel}", event)


class Tab:
    def __init__(self, room, page, name, role, player):
        self.room, self.page = room, page
        self.player = {"id": player, "name": name, "role": role, "color": "#ff7433", "metadata": {}}
        self.mode = "DARK"
        self.popover = page.frame_locator("#popover")
        self.sockets = []
        page.on("websocket", lambda socket: self.sockets.append(socket))
        page.on("pageerror", lambda error: room.faults.append(error.stack))
        page.on("console", self._logged)

    def _logged(self, message):
        if message.type == "error" and "WebSocket connection" not in message.text:
            self.room.faults.append(message.text)

    @property
    def party(self):
        return [tab.player for tab in self.room.tabs if tab is not self]

    @property
    def texts(self):
        return [notice["message"] for notice in self.notices]

    async def load(self):
        """Open the room, or reload it, as a new connection."""
        if self in self.room.tabs:
            self.room.tabs.remove(self)
        self.subscriptions, self.notices, self.badge = set(), [], None
        await self.page.goto(self.room.host_url)
        self.player["connectionId"] = secrets.token_urlsafe(9)
        self.room.tabs.append(self)
        await self.room.announce_party()
        settings = {
            "room": self.room.id,
            "userId": self.player["id"],
            "manifest": self.room.manifest_url,
        }
        self.manifest = await self.page.evaluate("install", settings)
        await self.start_background()

    async def start_background(self):
        address = self.manifest["background_url"]
        await self.page.evaluate("address => openFrame('background', address)", address)

    async def open(self):
        address = self.manifest["action"]["popover"]
        await self.page.evaluate("address => openFrame('popover', address)", address)
        await self.push("ACTION_IS_OPEN_SUBSCRIBE", "ACTION_IS_OPEN_EVENT_CHANGE", {"isOpen": True})
        return self.popover

    async def close(self, frame="popover"):
        await self.page.evaluate("closeFrame", frame)
        self.subscriptions = {(ref, topic) for ref, topic in self.subscriptions if ref != frame}

    async def leave(self):
        self.room.tabs.remove(self)
        await self.page.close()
        await self.room.announce_party()

    async def set_theme(self, mode):
        self.mode = mode
        await self.push("THEME_SUBSCRIBE", "THEME_EVENT_CHANGE", {"theme": theme(mode)})

    async def push(self, topic, event, data):
        for ref in [ref for ref, each in self.subscriptions if each == topic]:
            await self._post(ref, f"OBR_{event}", data)

    async def _post(self, ref, name, data):
        await self.page.evaluate("args => post(...args)", [ref, {"id": name, "data": data}])

    async def receive(self, text):
        self.room.heard.append(text)
        message = json.loads(text)
        name, data, ref = message["id"].removeprefix("OBR_"), message["data"], message["ref"]
        if name.endswith("_SUBSCRIBE"):
            self.subscriptions.add((ref, name + data.get("channel", "")))
            return
        if self.ignore[name] > 0:
            self.ignore[name] -= 1
            return
        try:
            outcome, answer = "RESPONSE", await self._answer(name, data)
        except RefusalError:
            outcome, answer = "ERROR", {"error": {"name": "Refused"}}
        await self._post(ref, f"OBR_{name}_{outcome}{message['nonce']}", answer)

    async def _answer(self, name, data):
        if self.refuse[name] > 0:
            self.refuse[name] -= 1
            raise RefusalError
        readings = {
            "PLAYER_GET_ROLE": {"role": self.player["role"]},
            "PLAYER_GET_CONNECTION_ID": {"connectionId": self.player["connectionId"]},
            "PARTY_GET_PLAYERS": {"players": self.party},
            "ROOM_GET_METADATA": {"metadata": self.room.metadata},
            "THEME_GET_THEME": {"theme": theme(self.mode)},
        }
        match name:
            case "ROOM_SET_METADATA":
                await self.room.set_metadata(data["update"])
            case "BROADCAST_SEND_MESSAGE":
                await self.room.broadcast(self, data["channel"], data["data"])
            case "NOTIFICATION_SHOW":
                self.notices.append(data)
                return {"id": secrets.token_hex(4)}
            case "ACTION_SET_BADGE_TEXT":
                self.badge = data.get("badgeText")
            case "ACTION_SET_BADGE_BACKGROUND_COLOR":
                self.badge_color = data["badgeBackgroundColor"]
            case _ if name not in readings:
                self.room.faults.append(f"The simulated host does not know {name}")
        return readings.get(name, {})
