"""Portraits over real sockets: who gets them, and where they are kept."""

import base64

from tests.server.rig import add_character, resend, upload
from tests.support.backups import back_up, restore
from tests.support.pictures import HEIC, RED, opened, phone_photo, plain, shows
from tests.support.server import new_id
from vttbridge.client import Client
from vttbridge.model.entities import Character
from vttbridge.store import Storage


def uploaded(character):
    return {"type": "set_look", "id": new_id(), "character": character, "portrait": "uploaded"}


def portrait_in(event):
    [patch] = event["patches"]
    return patch["after"]["look"]["portrait"]


async def test_only_those_who_see_the_character_get_its_portrait(gm, player, overlay):
    kay = await add_character(gm, owners=[player.welcome["seat"]["id"]])
    await upload(player, HEIC)
    refusal = await resend(player, uploaded(kay))
    assert (refusal["code"], "HEIC" in refusal["message"]) == ("bad_picture", True)

    await upload(player, phone_photo())
    event = await resend(player, command := uploaded(kay))
    assert await resend(player, command) == event
    assert (await resend(player, uploaded(kay)))["code"] == "no_file"
    portrait = portrait_in(event)

    async def served(after):
        answers = []
        for wire in (gm, player, overlay):
            await wire.event(after["seq"])
            answer = await wire.request("get_portrait", portrait=portrait)
            assert answer.get("code", "not_found") == "not_found"
            answers.append("result" in answer)
        return answers

    assert await served(event) == [True, True, True]
    for visibility, who in [("private", [True, True, False]), ("gm", [True, False, False])]:
        assert (
            await served(await gm.do("edit_character", character=kay, visibility=visibility)) == who
        )
    assert await served(await gm.do("remove_character", character=kay)) == [False] * 3


async def test_a_pause_holds_back_a_new_portrait_and_a_hidden_characters_goes_at_once(embedded):
    tokens = (await embedded.create_table())["tokens"]
    async with embedded.seat(tokens["gm"]) as gm, embedded.seat(tokens["spectator"]) as overlay:
        kay, portraits = await add_character(gm), []
        for _ in range(2):
            await upload(gm, plain())
            portraits.append(portrait_in(await resend(gm, uploaded(kay))))
            await gm.ask("cue_overlay", action="pause")

        async def served():
            return [
                "result" in await overlay.request("get_portrait", portrait=p) for p in portraits
            ]

        assert await served() == [True, False]
        await gm.do("edit_character", character=kay, visibility="gm")
        assert await served() == [False, False]


async def test_a_backup_holds_the_portrait_and_a_deleted_table_does_not(server, table, redis_url):
    async with Client.from_link(table["links"]["gm"]) as gm:
        kay = (await gm.do("add_character", name="Kay", sheet={"wealth": 9})).character
        await gm.set_portrait(kay, plain())
        portrait = gm.all(Character)[kay].look.portrait
        picture = (await gm.ask("get_portrait", portrait=portrait)).data
    assert shows(opened(picture), 0.5, 0.5, RED)

    store = await Storage(server.directory / "data", redis_url).open()
    try:
        backup = await back_up(store, table["table"])
        async with server.host() as host:
            await host.ask("delete_table", table=table["table"])
        assert await store.read(table["table"], 0, 10) == []
        await restore(store, backup, replace=False)
    finally:
        await store.close()
    async with server.seat(table["tokens"]["spectator"]) as overlay:
        await overlay.ask("history")
        text = base64.b64encode(picture).decode()
        assert text not in "".join(overlay.frames)
        assert (await overlay.ask("get_portrait", portrait=portrait))["data"] == text
