"""The host's backups, and dialogs that are closed before the server has answered."""

import sqlite3
from contextlib import closing

import pytest
from playwright.async_api import expect

from tests.support.browser import serious_axe_findings
from tests.support.redis import wait_until
from tests.support.server import Server

pytestmark = pytest.mark.asyncio(loop_scope="module")


def restart(server):
    """A server backs its tables up as it starts."""
    server.kill()
    server.start()
    wait_until(lambda: list(server.directory.glob("data/backups/*/*.vttbridge")), "it has")


async def choose(host, table, action):
    await host.press(f"More for {table}")
    await host.press(action)


async def test_going_back_to_an_automatic_backup_and_bringing_back_a_deleted_table(visit, tmp_path):
    with Server(tmp_path) as server:
        table = await server.create_table(name="Rules")
        restart(server)
        async with server.seat(table["tokens"]["gm"]) as gm:
            await gm.do("configure", name="Main")
            ann = await visit((await gm.ask("invite", name="Ann"))["url"])
            player = await visit(table["links"]["player"], width=360)
            await expect(ann.page.locator(".connection")).to_have_text("Live")
            host = await visit(server.host_link, width=360)
            await expect(host.page.get_by_role("listitem")).to_contain_text("Last good backup:")
            await choose(host, "Main", "Go back to a backup")
            await host.press("Restore", host.dialog)
            await expect(host.dialog).to_contain_text("Replace Main?")
            await expect(host.dialog).to_contain_text("when it was called Rules")
            await expect(host.dialog).to_contain_text("loses 3 events and the seat of Ann")
            assert await serious_axe_findings(host.page) == []
            await gm.do("roll", formula="1d6")
        await host.submit()
        await expect(host.dialog).to_contain_text("loses 4 events")
        await host.finish()
        await expect(host.page.get_by_role("listitem")).to_contain_text("Rules")
        await expect(ann.page.get_by_text("from before this seat was made")).to_be_visible()

        notice = player.page.get_by_text("The host has restored a backup")
        await expect(notice).to_be_visible()
        await player.page.reload()
        await player.press("Got it")
        await player.page.reload()
        await player.tab("Log")
        await expect(player.card("The host restores a backup")).to_be_visible()
        await expect(notice).to_have_count(0)

        await player.page.goto("about:blank")
        await choose(host, "Rules", "Delete")
        await expect(host.dialog).to_contain_text("lacks 1 event")
        await host.finish()
        await player.page.goto(table["links"]["player"])
        await expect(player.page.get_by_text("The host has deleted this table.")).to_be_visible()
        await host.press("Restore a backup")
        await host.press("Backups", host.dialog)
        await host.press("Restore", host.dialog.get_by_role("listitem"))
        await expect(host.dialog).to_contain_text("Restore Rules?")
        await host.finish()
        await expect(host.page.get_by_role("listitem")).to_contain_text("Rules")


async def test_the_host_repairs_a_damaged_table(visit, tmp_path):
    with Server(tmp_path) as server:
        table = await server.create_table(name="Verge")
        restart(server)
        with closing(sqlite3.connect(tmp_path / "data" / "vttbridge.sqlite3")) as db, db:
            db.execute("UPDATE entries SET data = substr(data, 1, 99) || substr(data, 101)")
        player = await visit(table["links"]["player"])
        await expect(player.page.get_by_text("stored log is damaged")).to_be_visible()
        host = await visit(server.host_link, width=360)
        await expect(host.page.get_by_role("listitem")).to_contain_text("Verge Damaged")
        await host.press("Repair")
        assert await serious_axe_findings(host.page) == []
        await host.finish()
        await expect(host.page.get_by_role("listitem")).not_to_contain_text("Damaged")
        await expect(player.page.get_by_role("heading", name="Verge", level=1)).to_be_visible()


async def test_a_closed_dialog_of_the_hosts_does_nothing_later(server, visit, proxy):
    await server.create_table(name="Kept")
    host = await visit(f"{proxy.url}/#{server.cli('host', 'link').stdout.split('#')[1].strip()}")
    async with server.host() as wire:
        before = await wire.ask("list_tables")
        await choose(host, "Kept", "Delete")
        await expect(host.dialog).to_contain_text("1 event")
        proxy.go_down()
        await expect(host.page.locator(".connection")).to_have_text("Reconnecting…")
        for action in ("Delete", "Rename", "Replace the GM's link", "New table", "New table"):
            if action != "Delete":
                await (host.press(action) if "New" in action else choose(host, "Kept", action))
            await host.submit({"Name": "Unwanted"} if action in ("Rename", "New table") else {})
            await expect(host.dialog).to_contain_text("unless you close it first")
            await host.press("Close")
            await expect(host.page.get_by_text("cancelled, and nothing was done")).to_be_visible()

        await choose(host, "Kept", "Rename")
        await host.submit({"Name": "Wanted"})
        proxy.up = True
        await host.page.evaluate("dispatchEvent(new Event('online'))")
        await expect(host.dialog).to_have_count(0)
        after = (await wire.ask("list_tables"))["tables"]
    assert len(after) == len(before["tables"])
    assert [one["events"] for one in after if one["name"] == "Wanted"] == [2]


async def test_a_closed_form_is_not_sent_later_even_after_a_reload(visit, table, gm, proxy):
    page = await visit(f"{proxy.url}/#token={table['tokens']['gm']}")
    await page.tab("People")
    proxy.go_down()
    await expect(page.page.locator(".connection")).to_have_text("Reconnecting…")
    await choose(page, "Player", "Revoke")
    await page.submit()
    await expect(page.dialog).to_contain_text("unless you close it first")
    await page.press("Close")
    await expect(page.page.get_by_text("cancelled, and nothing was done")).to_be_visible()
    proxy.up = True
    await page.page.reload()
    await page.page.get_by_label("Formula").fill("1d6")
    await page.press("Roll")
    assert (await gm.event(2))["type"] == "roll"
