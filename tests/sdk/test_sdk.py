"""The served SDK in Chromium, on a plain-http page under a sub-path."""

import json
from pathlib import Path

import pytest

from vttbridge.server.http.static import ROOT

pytestmark = pytest.mark.asyncio(loop_scope="module")

FORMULAS = json.loads((Path(__file__).parents[1] / "dice" / "formulas.json").read_text("utf-8"))

SET_UP = """async (address) => {
    window.sdk = await import(`${address}/sdk/vttbridge.js`);
    window.address = address;
    window.until = (client, done) => new Promise((resolve) => {
        if (done()) resolve();
        client.on("change", () => done() && resolve());
    });
    window.sit = async (token) => {
        const client = sdk.connect({address, token});
        Object.assign(client, {heard: [], snapshots: 0});
        client.on("event", (event, {live}) => client.heard.push({...event, live}));
        client.on("snapshot", () => client.snapshots++);
        await until(client, () => ["online", "closed"].includes(client.status.state));
        return client;
    };
    window.roll = (formula, more) => table.send({type: "roll", formula, ...more});
    window.refusal = (promise) => promise.then(() => "accepted", (error) => error.code);
}"""


async def sit(page, proxy, token):
    await page.goto(f"{proxy.url}/healthz")
    await page.evaluate(SET_UP, proxy.url)
    await page.evaluate("async (token) => { window.table = await sit(token) }", token)


async def until(page, condition):
    await page.evaluate(f"until(table, () => {condition})")


async def meddle(page, from_server=None, from_client=None):
    """Pass each message through a function, which returns the messages to send in its place."""

    def route(client):
        upstream = client.connect_to_server()

        def forward(frame, to, change, *more):
            for message in change(json.loads(frame), *more) if change else [json.loads(frame)]:
                to.send(json.dumps(message))

        upstream.on_message(lambda frame: forward(frame, client, from_server))
        client.on_message(lambda frame: forward(frame, upstream, from_client, client))

    await page.route_web_socket("**/ws", route)


async def test_every_honest_roll_is_verified_live_and_in_history(page, proxy, table):
    await sit(page, proxy, table["tokens"]["player"])
    assert await page.evaluate("[isSecureContext, typeof crypto.subtle]") == [False, "undefined"]
    formulas = [case["expr"] for case in FORMULAS if case["expr"] != "2d6kh5"] + [
        *(
            "6/floor(1d9999/9999)",
            "900d2x",
            "6#4d6k3",
            "9#6/(1d2-1)",
            "1d6/7*1.1",
            "-round(-3d6/4)[a*b]",
            "abs(ceil(4dF/-3))",
        ),
        *("9d4r2<3kl5", "9d4rr<3dh2", "9d4x2>=3min2", "9d4xo>2max3", "9d4cs>2cf", "9dFr<0cs=1"),
        *("{1d8x,1d6x}kh+2", "(2d4-5)d(1d6+1)xcs", "9dcc0", "9d4cs>2df%pow(1d2,3)"),
    ]
    live, past = await page.evaluate(
        """async ([formulas, token]) => {
            const events = await Promise.all(formulas.map((formula) => roll(formula)));
            const late = await sit(token);
            const page = await late.ask({type: "history", limit: formulas.length});
            const judged = (by) => (event) => [event.rolls[0].formula, by.verdict(event).state];
            return [events.map(judged(table)), page.events.reverse().map(judged(late))];
        }""",
        [formulas, table["tokens"]["spectator"]],
    )
    assert [state for _, state in live] == ["verified"] * len(formulas), live
    assert past == live


async def test_odds_and_suggestions_reach_a_page(page, proxy, table):
    await sit(page, proxy, table["tokens"]["player"])
    odds = await page.evaluate("table.ask({type: 'roll_odds', formula: '1d6x'})")
    assert (odds["formulas"][0]["highest"], odds["formulas"][0]["cut"]) == (None, True)
    offered = await page.evaluate("roll('4d6 kh3').catch((error) => error.suggestions)")
    assert offered == ["4d6kh3", "4d6 # kh3"]


async def test_aided_secret_and_entered_dice(page, proxy, table):
    await sit(page, proxy, table["tokens"]["player"])
    verdicts = await page.evaluate(
        """async (token) => {
            const gm = await sit(token);
            const add = async (name, owners) => (await gm.send(
                {type: "add_character", name, sheet: {wealth: 9}, owners})).character;
            const kay = await add("Kay", [table.state.seat.id]), orrin = await add("Orrin", []);
            const shop = (await gm.send({type: "add_shop", name: "Guns", open: true})).created;
            const item = {name: "Rifle", price: {dc: 14}};
            await gm.send({type: "stock_shop", shop, wares: [item]});
            const {wares: [{id: ware}]} = await table.ask({type: "browse_shop", shop});
            const quote = await table.quote({type: "buy", character: kay, ware});
            const held = await table.send({type: "buy", character: kay, ware, helpers: [orrin]});
            const aided = await gm.send({type: "approve", pending: held.created});
            await until(table, () => table.state.seq >= aided.seq);
            const ruling = {faces: [1]};
            const entered = await gm.send({type: "buy", character: orrin, item, ruling});
            return {
                odds: quote.success.exact,
                asked: aided.asked === held.command,
                aided: [table.verdict(table.heard.find((e) => e.asked)), gm.verdict(aided)],
                entered: gm.verdict(entered),
                secret: table.verdict(await roll("1d20", {visibility: "gm"})),
                blind: table.verdict(await roll("1d20", {visibility: "blind"})),
            };
        }""",
        table["tokens"]["gm"],
    )
    assert (verdicts["odds"], verdicts["asked"], verdicts["blind"]) == ("4/5", True, None)
    assert [verdict["state"] for verdict in verdicts["aided"]] == ["verified", "verified"]
    assert (verdicts["entered"]["state"], verdicts["secret"]["state"]) == ("unverified", "verified")


async def test_tampered_rolls_fail_with_the_reason(page, proxy, table):
    def other_face(event, roll):
        roll["total"] = roll["dice"][0]["face"] = roll["total"] % 20 + 1

    cheats = {
        "not the faces": other_face,
        "does not fit": lambda event, roll: roll.update(total=21),
        "no proof": lambda event, roll: event.pop("fair"),
        "committed to": lambda event, roll: event["fair"].update(link="0" * 64),
        "asked for a public roll": lambda event, roll: roll.update(secret=True),
        "typed in": lambda event, roll: roll.update(entered=True),
        "another request": lambda event, roll: event.update(asked="A" * 16),
    }

    def tamper(message):
        for event in message.get("events", ()):
            cheats[event["title"]](event, event["rolls"][0])
        return [message]

    await meddle(page, tamper)
    await sit(page, proxy, table["tokens"]["player"])
    for reason in cheats:
        verdict = await page.evaluate(
            """async ([reason, token]) => {
                table = await sit(token);
                return table.verdict(await roll(`1d20 # ${reason}`));
            }""",
            [reason, table["tokens"]["player"]],
        )
        assert verdict["state"] == "failed"
        assert reason in verdict["reason"]


async def test_missed_events_come_once_in_order_and_not_live(page, proxy, table, gm):
    await sit(page, proxy, table["tokens"]["player"])
    proxy.go_down()
    await until(page, "table.status.state === 'offline'")
    missed = [(await gm.do("roll", formula="1d6"))["seq"] for _ in range(5)]
    await page.evaluate("void roll('1d4'), void roll('1d8')")
    assert await page.evaluate("table.unconfirmed.map((c) => c.formula)") == ["1d4", "1d8"]
    proxy.up = True
    await until(page, "table.unconfirmed.length === 0")
    heard = await page.evaluate("table.heard.map((e) => [e.seq, e.live, e.rolls[0].formula])")
    last = missed[-1]
    assert heard[:5] == [[seq, False, "1d6"] for seq in missed]
    assert heard[5:] == [[last + 1, True, "1d4"], [last + 2, True, "1d8"]]
    assert await page.evaluate("table.snapshots") == 1


async def test_a_silent_socket_is_replaced_and_the_purchase_charged_once(page, proxy, table, gm):
    kay = (await gm.do("add_character", name="Kay", sheet={"wealth": 30}))["character"]
    await page.clock.install()
    await sit(page, proxy, table["tokens"]["gm"])
    proxy.swallow_replies()
    buy = {"type": "buy", "character": kay, "item": {"name": "Rifle", "price": {"dc": 15}}}
    await page.evaluate("(buy) => { window.bought = table.send(buy) }", buy)
    await gm.next("events")
    assert await page.evaluate("table.unconfirmed.length") == 1
    await page.clock.run_for(16_000)
    assert await page.evaluate("bought.then((event) => event.success)")
    await page.evaluate("table.ask({type: 'ping'})")
    assert await page.evaluate("(id) => table.state.characters.get(id).scores.wealth", kay) == 29
    assert await page.evaluate("[table.state.items.size, table.heard.length]") == [1, 1]


async def test_an_idle_listener_notices_a_dead_socket(page, proxy, table, gm):
    await page.clock.install()
    await sit(page, proxy, table["tokens"]["spectator"])
    proxy.swallow_replies()
    await gm.do("roll", formula="1d6")
    await page.clock.run_for(28_000)
    await until(page, "table.heard.length === 1")


async def test_a_command_whose_event_a_snapshot_skipped_still_settles(page, proxy, table):
    def skip_the_first_roll(message):
        if message["type"] == "welcome":
            welcomes.append(message)
        if message["type"] == "events" and len(welcomes) == 1:
            head = message["events"][-1]["seq"]
            welcomes.append({**welcomes[0], "head": head, "cursor": message["cursor"]})
            return [{"type": "from_the_future"}, "not an object", welcomes[1]]
        return [message]

    welcomes = []
    await meddle(page, skip_the_first_roll)
    await sit(page, proxy, table["tokens"]["player"])
    assert await page.evaluate("roll('1d6').then((e) => [e.seq, table.verdict(e).state])") == [
        2,
        "verified",
    ]
    assert await page.evaluate("[table.heard.length, table.snapshots]") == [0, 2]


async def test_a_retryable_refusal_keeps_the_id_and_the_order(page, proxy, table):
    def refuse_twice(message, client):
        if message["type"] == "roll":
            ids.append(message["id"])
            if len(ids) <= 2:
                refused = {"type": "refused", "command": message["id"], "code": "rate_limited"}
                client.send(json.dumps({**refused, "message": "", "retryable": True}))
                return []
        return [message]

    ids = []
    await meddle(page, from_client=refuse_twice)
    await sit(page, proxy, table["tokens"]["player"])
    events = await page.evaluate("Promise.all([roll('1d4'), roll('1d6')])")
    assert [event["seq"] for event in events] == [2, 3]
    assert ids == [events[0]["command"]] * 3 + [events[1]["command"]]


async def test_refusals_settle_and_block_nothing(page, proxy, table):
    await sit(page, proxy, table["tokens"]["player"])
    codes = await page.evaluate(
        r"""Promise.all(["1d20 5", "1d6 # \ud83d", "1".repeat(300000), "1d6"]
            .map((formula) => refusal(roll(formula))))"""
    )
    assert codes == ["bad_formula", "bad_json", "limit", "accepted"]
    assert proxy.sockets == 1


async def test_a_lost_link_is_replaced_without_a_second_seat(page, proxy, table):
    await sit(page, proxy, table["tokens"]["gm"])
    await until(page, "table.state.present.size === 1")
    proxy.swallow_replies()
    await page.evaluate("window.link = table.issue({type: 'invite', name: 'Ada'}), 0")
    await proxy.swallowed.wait()
    proxy.cut()
    assert (
        await page.evaluate("link.then((l) => sit(l.token)).then((t) => t.state.seat.name)")
        == "Ada"
    )
    assert await page.evaluate("table.state.seats.size") == 4


async def test_paged_snapshots_and_a_change_of_access(page, proxy, server, table, gm):
    kay = (await gm.do("add_character", name="Kay", sheet={"wealth": 9}))["character"]
    for n in range(150):
        await gm.do("give_item", holder=kay, name=f"Crate {n}", note="🎲" * 400)
    async with server.seat(table["tokens"]["player"]) as wire:
        assert wire.welcome["more"]
    await sit(page, proxy, table["tokens"]["player"])
    assert await page.evaluate("[table.state.items.size, table.snapshots]") == [150, 1]
    await page.evaluate("window.before = table.state, 0")
    await gm.do("edit_character", character=kay, name="Kai")
    await until(page, "table.heard.length === 1")
    same = "['items', 'characters'].map((name) => before[name] === table.state[name])"
    assert await page.evaluate(same) == [True, False]
    await gm.do("edit_character", character=kay, visibility="gm")
    await until(page, "table.snapshots === 2")
    assert await page.evaluate("table.state.items.size + table.state.characters.size") == 0


async def test_a_revoked_or_wrong_token_is_final(page, proxy, table, gm):
    await sit(page, proxy, table["tokens"]["player"])
    await gm.do("revoke", seat=await page.evaluate("table.state.seat.id"))
    await until(page, "table.status.state === 'closed'")
    assert await page.evaluate("refusal(roll('1d6'))") == "revoked"
    assert await page.evaluate("sit('nonsense').then((t) => t.status.code)") == "bad_token"


async def test_pairing_joining_and_importing(page, proxy, table):
    await sit(page, proxy, table["tokens"]["gm"])
    seen = await page.evaluate(
        """async () => {
            const {token: code} = await table.issue({type: "pair_code"});
            const paired = await sit(await sdk.pair({address, code}));
            const asking = {address, table: table.state.table, account: "user-7"};
            const onRequest = (request) =>
                table.send({type: "admit", request, account: "user-7", name: "Ada"});
            const joined = await sit(await sdk.askToJoin({...asking, onRequest}));
            const stop = new AbortController();
            const giveUp = {signal: stop.signal, onRequest: () => stop.abort()};
            const left = sdk.askToJoin({...asking, ...giveUp});
            const rows = Array.from({length: 1000}, (_, n) => `Ware ${n},9,${"é".repeat(100)}`);
            const why = await left.catch((error) => error.name);
            await table.upload(new TextEncoder().encode(["name,dc,note", ...rows].join("\\n")));
            const preview = await table.ask({type: "preview_import", filename: "shop.csv"});
            const again = await refusal(sdk.pair({address, code}));
            return [paired.state.seat.role, again, joined.state.seat.name, why, preview.total];
        }"""
    )
    assert seen == ["gm", "bad_code", "Ada", "AbortError", 1000]


async def test_the_host_backs_up_and_restores_across_a_drop(page, proxy, server, table):
    code = server.cli("host", "link").stdout.partition("#host=")[2].split()[0]
    await sit(page, proxy, table["tokens"]["player"])
    await page.evaluate(
        """async (token) => {
            window.host = sdk.connectHost({address, token});
            await roll("1d6");
            window.backup = await host.backUp(table.state.table);
            await roll("1d8");
        }""",
        code,
    )
    proxy.cut()
    await until(page, "table.status.state === 'offline'")
    assert await page.evaluate("refusal(host.restore(backup, false))") == "table_exists"
    await page.evaluate("host.restore(backup, true)")
    await until(page, "table.snapshots === 2")
    await page.evaluate("roll('1d4')")
    assert await page.evaluate("roll('1d4').then((e) => table.verdict(e).state)") == "verified"
    assert await page.evaluate("host.token") != code


async def test_an_https_page_is_told_why_ws_cannot_work(page):
    await page.route("https://vtt.test/", lambda route: route.fulfill(body=""))
    await page.route("**/sdk.js", lambda route: route.fulfill(path=ROOT / "sdk" / "vttbridge.js"))
    await page.route_web_socket("ws://localhost:8765/ws", lambda socket: socket.close(code=4001))
    await page.goto("https://vtt.test/")
    remote, local = await page.evaluate(
        """async () => {
            const {connect} = await import("/sdk.js");
            return Promise.all(["ws://lan.test:8765", "ws://localhost:8765"].map((address) => {
                const table = connect({address, token: "t"});
                return new Promise((resolve) => table.on("change", () => resolve(table.status)));
            }));
        }"""
    )
    assert (remote["state"], remote["code"]) == ("closed", "insecure_address")
    assert "https" in remote["message"]
    assert "ws://" in remote["message"]
    assert local == {"state": "closed", "code": "closed", "message": "The server said goodbye."}


async def test_a_roll_asked_for_while_the_server_was_down_is_verified(page, server, proxy, table):
    await sit(page, proxy, table["tokens"]["player"])
    proxy.go_down()
    await until(page, "table.status.state === 'offline'")
    await page.evaluate("void (window.queued = roll('1d20'))")
    server.kill()
    server.start()
    proxy.up = True
    verdict = await page.evaluate("queued.then((event) => table.verdict(event))")
    assert verdict["state"] == "verified", verdict


@pytest.mark.parametrize("access", [False, True], ids=["a replay", "a replay and a snapshot"])
async def test_queued_commands_wait_until_it_has_caught_up(page, proxy, table, gm, access):
    kay = (await gm.do("add_character", name="Kay", sheet={"wealth": 9}))["character"]
    await sit(page, proxy, table["tokens"]["player"])
    proxy.go_down()
    await until(page, "table.status.state === 'offline'")
    # Only a snapshot brings a new owner the character's dossier.
    owners = [await page.evaluate("table.state.seat.id")] if access else []
    await gm.do("edit_character", character=kay, owners=owners)
    last = await gm.do("roll", formula="1d20")
    await page.evaluate(
        """() => {
            const send = WebSocket.prototype.send;
            WebSocket.prototype.send = function (frame) {
                const {seq, dossiers} = table.state;
                if (frame.includes('"1d8"')) window.sentAt ??= [seq, dossiers.size];
                send.call(this, frame);
            };
            window.queued = roll("1d8");
        }"""
    )
    proxy.up = True
    await page.evaluate("queued")
    assert await page.evaluate("sentAt") == [last["seq"], int(access)]
