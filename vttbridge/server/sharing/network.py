"""Sharing with the other devices of a home network."""

import asyncio
import re
import socket
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from ipaddress import IPv4Address, IPv4Network

import psutil

from vttbridge.admin.addresses import local_address
from vttbridge.server.sharing.progress import SharingError, Step, Steps

ServeAt = Callable[[str], AbstractAsyncContextManager[None]]
"""Has the server answer at this IP address too, on its usual port, while the block runs."""

CHECK_SECONDS = 5
# The likeliest first. Never a public address: this is plain http.
PRIVATE = [IPv4Network(block) for block in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_VIRTUAL = re.compile(
    r"^(br-|bridge|docker|tap|u?tun|vbox|veth|virbr|vmnet|wg|zt)|virtual|vmware|vpn|nordlynx",
    re.IGNORECASE,
)


def own_addresses() -> list[str]:
    """This computer's private addresses. The one that a phone most likely reaches is first."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    ranked = sorted(
        # VirtualBox's adapter on Windows has a plain name, and this address.
        (bool(_VIRTUAL.search(name)) or entry.address == "192.168.56.1", rank, entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        for rank, block in enumerate(PRIVATE)
        if name in up and entry.family == socket.AF_INET and IPv4Address(entry.address) in block
    )
    return list(dict.fromkeys(address for *_, address in ranked))


async def share(serve_at: ServeAt, port: int, wanted: str) -> Steps:
    if not (found := await asyncio.to_thread(own_addresses)):
        raise SharingError("This computer is on no home network. Connect it, or share online.")
    ip = wanted if wanted in found else found[0]
    async with serve_at(ip):
        while ip in found:
            others = tuple(other for other in found if other != ip)
            yield Step("on", address=local_address(ip, port), other_ips=others)
            await asyncio.sleep(CHECK_SECONDS)
            found = await asyncio.to_thread(own_addresses)
    raise SharingError("This computer has left the network.")
