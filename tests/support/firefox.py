"""Real Firefox for tests, driven through WebDriver BiDi, since Playwright needs its own build."""

import asyncio
import itertools
import json
import os
import shutil
import socket
import subprocess
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.client import connect

from tests.support.redis import HOST, wait_until

PATIENCE_SECONDS = 30
ENTER = "\ue007"


def loopback_only(closed_port):
    """Loopback skips a proxy. All else goes to one that refuses, and no name is looked up."""
    return {
        "network.proxy.type": 1,
        "network.proxy.socks": HOST,
        "network.proxy.socks_port": closed_port,
        "network.proxy.allow_bypass": False,
        "network.proxy.failover_direct": False,
        "network.dns.disabled": True,
        "network.trr.mode": 5,
    }


@asynccontextmanager
async def firefox(profile):
    """A headless `Firefox`, with its profile in an empty folder."""
    program = shutil.which("firefox-esr")
    if program is None:
        raise RuntimeError("Put firefox-esr on PATH.")
    profile.mkdir()
    with socket.socket() as closed, (profile / "output.log").open("wb") as log:
        closed.bind((HOST, 0))
        preferences = loopback_only(closed.getsockname()[1]).items()
        lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences]
        (profile / "user.js").write_text("".join(lines), encoding="utf-8")
        process = await asyncio.create_subprocess_exec(
            *(program, "--headless", "--profile", profile, "--remote-debugging-port=0"),
            # With this, Firefox stops sooner than open a socket to another computer.
            env={**os.environ, "HOME": str(profile), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"},
            stdout=log,
            stderr=subprocess.STDOUT,
        )
        try:
            told = profile / "WebDriverBiDiServer.json"
            wait_until(lambda: told.exists() and told.stat().st_size, "Firefox listens")
            port = json.loads(told.read_text(encoding="utf-8"))["ws_port"]
            async with connect(f"ws://{HOST}:{port}/session", proxy=None, max_size=None) as wire:
                browser = Firefox(wire)
                await browser.ask("session.new", capabilities={})
                await browser.ask("session.subscribe", events=["log.entryAdded"])
                yield browser
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()


class Firefox:
    def __init__(self, wire):
        self.wire = wire
        self.ids = itertools.count()
        self.errors = []
        """What its pages have thrown or logged as an error."""

    async def ask(self, method, **params):
        await self.wire.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        while (answer := json.loads(await self.wire.recv()))["type"] == "event":
            if answer["params"]["level"] == "error":
                self.errors.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    async def visit(self, url, width, height):
        """A window with storage of its own."""
        user = (await self.ask("browser.createUserContext"))["userContext"]
        made = await self.ask("browsingContext.create", type="window", userContext=user)
        window = Window(self, made["context"])
        await window.ask("browsingContext.setViewport", viewport={"width": width, "height": height})
        await window.ask("browsingContext.navigate", url=url, wait="complete")
        return window


class Window:
    """Finds controls by their role and name in Firefox's own accessibility tree."""

    def __init__(self, browser, context):
        self.browser = browser
        self.context = context

    async def ask(self, method, **params):
        return await self.browser.ask(method, context=self.context, **params)

    async def call(self, function, *arguments):
        answer = await self.browser.ask(
            "script.callFunction",
            functionDeclaration=function,
            arguments=arguments,
            target={"context": self.context},
            awaitPromise=True,
        )
        assert answer["type"] == "success", answer
        return answer["result"].get("value")

    async def until(self, look, what):
        clock = asyncio.get_running_loop()
        deadline = clock.time() + PATIENCE_SECONDS
        while not (found := await look()):
            assert clock.time() < deadline, f"No {what} in: {await self.text('body')}"
            await asyncio.sleep(0.05)
        return found

    async def find(self, role, name):
        """The first such control, once it is enabled."""

        async def look():
            locator = {"type": "accessibility", "value": {"role": role, "name": name}}
            for node in (await self.ask("browsingContext.locateNodes", locator=locator))["nodes"]:
                control = {"sharedId": node["sharedId"]}
                if await self.call("(control) => control.matches(':enabled')", control):
                    return control
            return None

        return await self.until(look, f"{role} “{name}”")

    async def text(self, selector):
        return await self.call(f"() => document.querySelector({selector!r})?.innerText ?? ''")

    async def shows(self, selector, words):
        async def look():
            return words in await self.text(selector)

        await self.until(look, f"“{words}” at {selector}")

    async def press(self, name, role="button"):
        control = await self.find(role, name)
        await self.call("(control) => control.scrollIntoView({ block: 'center' })", control)
        actions = [
            {
                "type": "pointerMove",
                "x": 0,
                "y": 0,
                "origin": {"type": "element", "element": control},
            },
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]
        await self.ask(
            "input.performActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}]
        )

    async def type(self, keys):
        actions = [{"type": move, "value": key} for key in keys for move in ("keyDown", "keyUp")]
        await self.ask(
            "input.performActions", actions=[{"type": "key", "id": "keys", "actions": actions}]
        )

    async def fill(self, name, keys, role="textbox"):
        await self.call("(box) => { box.focus(); box.select() }", await self.find(role, name))
        await self.type(keys)
