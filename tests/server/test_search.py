"""Searching a long log, with every limit in force."""

from tests.server.rig import seqs
from tests.support.server import Server
from vttbridge.client import Client
from vttbridge.server import limits
from vttbridge.store import Entry, Storage

EVENTS = 100_000


async def lengthen(server, table):
    """Repeat the log's last event until there are `EVENTS`."""
    store = await Storage(server.directory / "data").open()
    entries, head = await store.read(table, 0, 100), await store.head(table)
    last = entries[-1]
    rest = last.data[last.data.index(b',"type"') :]
    for seq in range(last.seq + 1, EVENTS + 1):
        entries.append(
            Entry(seq, f"e{seq}", f"c{seq}", b'{"seq":%d,"id":"e%d"' % (seq, seq) + rest)
        )
    await store.create(table, entries, head.secret, replace=True)
    await store.close()


async def test_an_old_event_is_found_in_bounded_pages_by_those_who_may_see_it(tmp_path):
    with Server(tmp_path) as server:
        table = await server.create_table()
        async with server.seat(table["tokens"]["gm"]) as gm:
            public = await gm.do("roll", formula="1d6 # the old well")
            secret = await gm.do("roll", formula="1d6 # the secret well", visibility="gm")
            await gm.do("roll", formula="1d20+5 # attack")
        server.stop()
        await lengthen(server, table["table"])
        server.start()

        async with server.seat(table["tokens"]["gm"]) as gm:
            page = await gm.ask("history", search="well")
            assert (page["events"], page["before"] > EVENTS - limits.SEARCH_EVENTS) == ([], True)
            page = await gm.ask("history", search="well", before=100, after=public["seq"])
            assert (seqs(page["events"]), page["before"]) == ([secret["seq"]], None)
        async with Client.from_link(table["links"]["player"]) as player:
            assert [event.seq async for event in player.search("well")] == [public["seq"]]
