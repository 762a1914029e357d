"""What a helper is told, and what one helper's Decline does."""

import pytest

from tests.support.invented import FOLDER, invented
from tests.support.table import Table, moves, notes, snapshot
from tests.table.goods import RIFLE, TEN
from vttbridge.model.entities import Seat
from vttbridge.systems.defined import from_toml, read_definition, system_from


def ask(table, price, helpers, **more):
    ware = table.ware("Rifle", price)
    return table.do("buy", by=table.ann, character=table.kay, ware=ware, helpers=helpers, **more)


def test_a_helper_sees_the_price_and_the_point_of_wealth(table):
    ask(table, RIFLE["price"], [table.lee])
    assert table.pending()[0].text == (
        "Rifle: DC 13. "
        "If your own check passes, helping costs you 1 Wealth, even if this one fails."
    )
    assert "costs you 1 Wealth" in snapshot(table, table.bob)


@pytest.mark.parametrize("kind", ["buy", "buy_licence"])
def test_with_no_helper_left_it_comes_back_to_the_buyer_unrolled(table, kind):
    wish = {"ware": table.ware(**RIFLE)} if kind == "buy" else {"rating": "licensed"}
    helper = {"helpers": [table.lee]} if kind == "buy" else {"helper": table.lee}
    aid = table.do(kind, by=table.ann, character=table.kay, **wish, **helper).created
    assert ("DC 13" if kind == "buy" else "The check is at DC 10") in table.pending()[0].text
    declined = table.do("decline", by=table.bob, pending=aid, reason="I am saving up")
    assert (declined.outcome, declined.rolls) == ("Lee will not help", None)
    assert notes(declined, table.ann) == ["I am saving up"]
    [back] = table.pending()
    assert (back.id, back.waiting, set(helper) & set(back.command)) == (aid, (), set())
    assert aid not in snapshot(table, table.bob)
    assert table.refused("consent", by=table.bob, pending=aid, character=table.lee)

    take = {"options": TEN} if kind == "buy" else TEN
    assert table.do(kind, by=table.ann, character=table.kay, **wish, **take).success
    assert (table.pending(), table.sheet(table.lee).wealth) == ([], 5)


@pytest.fixture
def realm():
    """Potestas: Kay asks Bob's Lee and Cy's Mo for help."""
    table = Table("potestas")
    table.cy = table.state.all(Seat)[table.do("invite", name="Cy").created]
    table.kay = table.add("Kay", owner=table.ann, wealth=9)
    table.lee = table.add("Lee", owner=table.bob, wealth=5)
    table.mo = table.add("Mo", owner=table.cy, wealth=5)
    table.aid = ask(table, {"value": 9}, [table.lee, table.mo], options=TEN).created
    return table


@pytest.mark.parametrize("declines_first", [True, False])
def test_the_request_goes_on_with_the_other_helper(realm, declines_first):
    assert "costs you 1 Wealth" in realm.pending()[0].text
    decline = {"by": realm.bob, "pending": realm.aid}
    consent = {"by": realm.cy, "pending": realm.aid, "character": realm.mo}
    if declines_first:
        assert "Lee will not help" in realm.seen(realm.do("decline", **decline), realm.ann)
        assert realm.pending()[0].waiting == (realm.mo,)
        bought = realm.do("consent", **consent, faces=[5, 1])
    else:
        realm.do("consent", **consent)
        bought = realm.do("decline", **decline, faces=[5, 1])
        assert "Lee will not help." in notes(bought, realm.ann)
        assert "Lee" not in realm.seen(bought, realm.spectator)
    assert (bought.type, bought.success, realm.pending()) == ("buy", True, [])
    assert moves(bought)["Mo", "wealth"] == (5, 4)
    assert realm.sheet(realm.lee).wealth == 5


@pytest.mark.parametrize("who", ["ann", "gm"])
def test_the_buyer_and_the_gm_end_the_whole_request(realm, who):
    realm.do("decline", by=getattr(realm, who), pending=realm.aid)
    assert realm.pending() == []


def terms(system, price, visibility="public", **sheet):
    table = Table(system)
    table.kay = table.add("Kay", owner=table.ann, visibility=visibility, **sheet)
    table.lee = table.add("Lee", owner=table.bob)
    ask(table, price, [table.lee])
    return table.pending()[0].text, table


def town_where_helping_costs(formula):
    text = (FOLDER / "company-town.toml").read_text(encoding="utf-8")
    text = text.replace("if(helped, floor(short / 2), 0)", formula)
    return system_from(read_definition(from_toml(text)))


def test_a_game_that_is_data_names_each_effect_on_the_helper():
    text, _ = terms(invented("night-harbour"), {"bribe": 0})
    assert "Helping may change your Heat by +1." in text


@pytest.mark.parametrize("scrip", [0, 30, 500])
def test_and_gives_no_amount_that_rests_on_the_buyers_private_sheet(scrip):
    assert terms(invented("company-town"), {"scrip": 50}, scrip=scrip)[0] == (
        "Rifle: Scrip 50, Stamps 0. "
        "Helping may change your Debt, by an amount that is not known in advance."
    )


def test_consent_covers_only_the_cost_that_was_shown():
    system = town_where_helping_costs("10 * sheet.stamps")
    assert "not known in advance" in terms(system, {"scrip": 50}, "private")[0]
    text, table = terms(system, {"scrip": 50}, stamps=3)
    assert text.endswith("your Debt by +30.")
    table.do("edit_sheet", character=table.kay, sheet={"stamps": 9})
    consent = {"by": table.bob, "pending": table.pending()[0].id, "character": table.lee}
    assert table.do("consent", **consent).type == "pending"
    text = table.pending()[0].text
    assert (text[:16], text[-12:]) == ("This has changed", "Debt by +90.")
    assert table.do("consent", **consent).success
    assert table.sheet(table.lee)["debt"] == 90
