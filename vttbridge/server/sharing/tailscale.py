"""Tailscale Funnel, run in the foreground so that it ends with its program."""

import os
import re
import shutil
import time
from pathlib import Path

import msgspec

from vttbridge.server.sharing.programs import Program, running
from vttbridge.server.sharing.progress import SharingError, Step, Steps

ANSWER_SECONDS = 20
APPROVAL_SECONDS = 900
CHECK_SECONDS = 10
_STATUS_BYTES = 16 * 2**20
_AVAILABLE = re.compile(r"Available on the internet:\s*(https://[\w.-]+(?::\d+)?)[/\s]", re.ASCII)
_LINK = re.compile(r"https://[!-~]+(?=\s)")
_SWITCH_ON = "Tailscale is not connected. Open it and connect, then try again."
_STATES = {
    "NeedsLogin": "Sign in to Tailscale, then try again.",
    "NeedsMachineAuth": "Approve this computer in Tailscale's admin console, then try again.",
}


class _Node(msgspec.Struct, rename="pascal"):
    online: bool = True


class _Status(msgspec.Struct):
    state: str = msgspec.field(name="BackendState")
    sign_in: str = msgspec.field(name="AuthURL", default="")
    node: _Node | None = msgspec.field(name="Self", default=None)


def installed() -> str | None:
    windows = Path(os.environ.get("PROGRAMFILES", "C:/Program Files"), "Tailscale", "tailscale.exe")
    places = ("tailscale", str(windows), "/Applications/Tailscale.app/Contents/MacOS/Tailscale")
    return next(filter(None, map(shutil.which, places)), None)


def _environment() -> dict[str, str]:
    # Without it, the Mac app opens its window instead.
    return {**os.environ, "TAILSCALE_BE_CLI": "1"}


def _link_in(text: str) -> str:
    return found[0] if (found := _LINK.search(text)) else ""


async def _status(tailscale: str) -> _Status:
    command = (tailscale, "status", "--json")
    async with running(*command, env=_environment(), kept_bytes=_STATUS_BYTES) as program:
        if await program.runs_for(ANSWER_SECONDS):
            raise SharingError("Tailscale does not answer. Restart it, then try again.")
    try:
        # Warnings may come before and after it.
        output = program.output
        return msgspec.json.decode(output[output.find("{") : output.rfind("}") + 1], type=_Status)
    except msgspec.DecodeError:
        raise SharingError(_SWITCH_ON + program.last_words) from None


async def share(port: int) -> Steps:
    if not (tailscale := installed()):
        message = "Install Tailscale and sign in to it, then try again."
        raise SharingError(message, "https://tailscale.com/download")
    yield Step("starting", "Asking Tailscale for your address.")
    if (status := await _status(tailscale)).state != "Running":
        raise SharingError(_STATES.get(status.state, _SWITCH_ON), _link_in(f"{status.sign_in} "))
    async with running(tailscale, "funnel", str(port), env=_environment()) as funnel:
        began = time.monotonic()
        while not (available := _AVAILABLE.search(funnel.output)):
            if link := _link_in(funnel.output):
                yield Step("waiting", "Tailscale asks you to allow Funnel, once.", link=link)
            if time.monotonic() - began > (APPROVAL_SECONDS if link else ANSWER_SECONDS):
                raise SharingError("Tailscale did not start sharing in time.", link)
            if not await funnel.runs_for(0.2):
                raise _refusal(funnel)
        yield Step("on", address=available[1])
        while await funnel.runs_for(CHECK_SECONDS):
            status = await _status(tailscale)
            if status.state == "Running" and (status.node or _Node()).online:
                yield Step("on", address=available[1])
            else:
                yield Step("reconnecting", "Tailscale is not connected.")
    raise SharingError("Tailscale has stopped sharing.")


def _refusal(funnel: Program) -> SharingError:
    """It may exit with 0 although it has shared nothing."""
    if "listener already exists" in funnel.output:
        return SharingError("Tailscale is already sharing something else. Stop that first.")
    if "--operator" in funnel.output:
        return SharingError("Tailscale needs this, once: sudo tailscale set --operator=$USER")
    if funnel.exit.result() == 0 and (link := _link_in(funnel.output)):
        return SharingError("Allow Funnel in Tailscale, then try again.", link)
    return SharingError(f"Tailscale did not share.{funnel.last_words}")
