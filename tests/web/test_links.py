"""Replacing links that have leaked, and making a device forget its seats."""

import json

import pytest
from playwright.async_api import expect

from tests.support.browser import serious_axe_findings
from tests.support.server import Server
from tests.web.visitor import Visitor

pytestmark = pytest.mark.asyncio(loop_scope="module")

NO_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { get() { throw new Error("No"); } })"""
KEPT = "JSON.stringify([history.state, { ...localStorage }, { ...sessionStorage }])"


async def opens(server, link):
    async with server.socket() as wire:
        await wire.send({"type": "hello", "protocol": 1, "token": link.partition("#token=")[2]})
        return (await wire.receive())["type"] == "welcome"


async def seated(visitor, name):
    await expect(visitor.page.locator(".bar")).to_contain_text(f"{name} · Day 1")
    await expect(visitor.page.locator(".connection")).to_have_text("Live")


async def outside(visitor):
    await expect(visitor.page.get_by_text("To join a table, open the link")).to_be_visible()
    await expect(visitor.page.get_by_role("listitem")).to_have_count(0)


async def another_tab(visitor, link):
    page = await visitor.page.context.new_page()
    await page.goto(link)
    return Visitor(page)


async def forget(visitor):
    await visitor.press("More for Player at Test")
    await visitor.press("Forget on this device")


@pytest.mark.parametrize("script", ["", NO_STORAGE], ids=["storage", "no storage"])
async def test_a_gm_replaces_their_own_link_and_carries_on(server, visit, table, script):
    links = [table["links"]["gm"]]
    gm = await visit(links[0], width=360, script=script)
    other = await another_tab(gm, links[0])
    await seated(other, "GM")
    await gm.page.bring_to_front()
    await gm.tab("People")
    for _ in range(2):
        await gm.press("More for GM")
        await gm.press("Replace a leaked link")
        await gm.submit()
        links.append(await gm.reveal("Link"))
        await gm.press("Close")
    await expect(other.page.get_by_text("This link has been revoked.")).to_be_visible()
    assert [await opens(server, link) for link in links] == [False, False, True]

    await gm.invite("Ann")
    await gm.page.reload()
    await seated(gm, "GM")
    await gm.press("All tables")
    await expect(gm.page.get_by_role("listitem")).to_have_count(1)
    await gm.press("Rejoin")
    await seated(gm, "GM")


async def test_the_host_replaces_the_gms_link_and_those_in_a_strange_backup(visit, tmp_path):
    with Server(tmp_path / "old") as old, Server(tmp_path / "new") as server:
        table, file = await old.create_table(), tmp_path / "backup"
        old.cli("table", "backup", table["table"], file)
        host = await visit(server.host_link, width=360)
        await host.press("Restore a backup")
        await host.dialog.get_by_label("Backup file").set_input_files(file)
        await host.submit()
        await expect(host.dialog.get_by_role("listitem")).to_contain_text(
            ["GM", "Player", "Overlay"]
        )
        assert await serious_axe_findings(host.page) == []
        await host.press("Replace every link")
        gm, player = [
            await host.reveal("Link", host.dialog.get_by_role("region", name=name))
            for name in ("GM", "Player")
        ]
        assert await serious_axe_findings(host.page) == []
        assert not await host.overflows()
        assert not any([await opens(server, link) for link in table["links"].values()])
        assert await opens(server, gm)
        await host.press("Close")

        await host.press("Open as GM")
        await seated(host, "GM")
        await host.press("All tables")
        await host.press("More for Test")
        await host.press("Replace the GM's link")
        await host.submit()
        new = await host.reveal("Link")
        assert [await opens(server, link) for link in (gm, player, new)] == [False, True, True]
        await host.press("Close")
        await host.press("Open as GM")
        await seated(host, "GM")


@pytest.mark.parametrize("script", ["", NO_STORAGE], ids=["storage", "no storage"])
async def test_a_forgotten_seat_is_not_in_the_history(visit, table, script):
    ann = await visit(table["links"]["player"], script=script)
    await ann.page.reload()
    await seated(ann, "Player")
    await ann.press("All tables")
    await ann.press("Rejoin")
    await seated(ann, "Player")
    await ann.page.go_back()
    await forget(ann)
    for step in ("go_back", "reload", "go_forward", "go_forward", "reload"):
        await getattr(ann.page, step)()
        await outside(ann)
    await ann.page.goto(table["links"]["player"])
    await seated(ann, "Player")


async def test_other_tabs_forget_it_too_with_its_other_links_and_unsent_commands(
    visit, table, gm, proxy
):
    token = table["tokens"]["player"]
    ann = await visit(f"{proxy.url}/#token={token}")
    await seated(ann, "Player")
    seat = next(e["id"] for e in gm.welcome["entities"] if e.get("name") == "Player")
    second = (await gm.ask("reissue", seat=seat, keep=True))["token"]
    away = await another_tab(ann, f"{proxy.url}/#token={second}")
    await seated(away, "Player")
    await away.page.goto("about:blank")
    home = await another_tab(ann, f"{proxy.url}/")
    await expect(home.page.get_by_role("listitem")).to_have_count(1)
    proxy.go_down()
    await ann.page.get_by_label("Formula").fill("1d6 # never sent")
    await ann.press("Roll")
    assert "never sent" in await ann.page.evaluate(KEPT)

    await forget(home)
    proxy.up = True
    await away.page.go_back()
    for tab in (ann, away, home):
        await tab.page.bring_to_front()
        await outside(tab)
        kept = await tab.page.evaluate(KEPT)
        assert not [secret for secret in (token, second, "never sent") if secret in kept]


async def test_the_host_signs_out_of_every_tab(visit, tmp_path):
    with Server(tmp_path) as server:
        server.cli("table", "create", "Verge", "--system", "stardrive")
        host = await visit(server.host_link)
        await host.press("Open as GM")
        await seated(host, "GM")
        await host.press("All tables")
        other = await another_tab(host, server.url)
        await other.press("More for the host")
        await other.press("Sign out on this device")
        await other.finish()
        await outside(host)
        for step in ("go_back", "go_back", "reload"):
            await getattr(host.page, step)()
            await outside(host)


async def test_seats_that_version_0_1_0_remembered(server, visit, table):
    token, ann = table["tokens"]["player"], await visit(server.url)
    seat = {"table": table["table"], "seat": "s", "tableName": "Test", "name": "Player"}
    stored = json.dumps({"host": "", "seats": [{**seat, "token": token, "role": "player"}]})
    await ann.page.evaluate(
        """([key, stored, token]) => {
            localStorage.setItem(key, stored);
            history.replaceState({ token }, "");
        }""",
        [f"vttbridge {server.url}", stored, token],
    )
    await ann.page.reload()
    await seated(ann, "Player")
    await ann.press("All tables")
    await forget(ann)
    assert token not in await ann.page.evaluate(KEPT)
