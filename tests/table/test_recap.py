"""Game nights, and what a recap makes of their events."""

from tests.support.table import Table
from tests.table.goods import POISON, RIFLE, buy, give
from vttbridge.model.entities import Night
from vttbridge.table.recap import MAX_LINES, Recap, as_text
from vttbridge.table.views import ONLOOKER, view

LOAN = {"type": "loan", "principal": 8000, "years": 5}


def recap(table):
    *_, night = table.state.all(Night).values()
    summary = Recap(table.system)
    for event in reversed(table.log[night.first - 1 : night.last]):
        summary.add(view(event, ONLOOKER))
    return as_text(night.name, summary.sections(), whole=True)


def test_a_recap_has_the_night_and_nothing_secret(table):
    kay, lee = table.kay, table.lee
    gem = give(table, lee, "Gem")
    table.do("give_item", holder=kay, name="Ship loan", detail=LOAN)
    table.do("give_item", holder=kay, name="Shark loan", detail=LOAN, secret=True)
    spy = table.add("Spy", visibility="gm", wealth=20)
    table.do("start_night")
    buy(table, kay, RIFLE)
    buy(table, kay, RIFLE)
    buy(table, kay, POISON, secret=True)
    buy(table, spy, {"name": "Yacht", "price": {"dc": 25}})
    table.do("undo", seq=buy(table, lee, {"name": "Mistake", "price": {"dc": 9}}).seq)
    table.do("sell", character=lee, item=gem)
    table.do("transfer_item", character=kay, item=give(table, kay, "Idol", 20), to=lee)
    table.do("award", to=[lee], amount=2, reason="The\nbounty")
    table.do("roll", by=table.ann, character=kay, formula="1d20+5", title="Attack", faces=[20])
    table.do("roll", formula="2d20kh", faces=[1, 7])
    table.do("roll", formula="1d20", title="Ambush", visibility="gm", faces=[1])
    table.do("roll", by=table.bob, formula="3d6", faces=[1, 1, 1])
    table.do("end_night")
    give(table, kay, "Next week's")
    # DC 13 is up to 10 above Wealth, so each purchase costs 1, and the sale at 10 gains 1.
    assert recap(table) == (
        "Game night 1\n\n"
        "Purchases\n- Kay: 2 × Rifle (DC 13)\n\n"
        "Sales\n- Lee: Gem\n\n"
        "Loot and awards\n- Kay: Idol (DC 20)\n- The bounty: +2 in all\n\n"
        "Net Wealth\n- Kay: Wealth 9 → 6 (-3)\n- Lee: Wealth 5 → 8 (+3)\n\n"
        "Debts\n- Kay: Ship loan, $8,000 owed, in 20 quarterly payments of $400\n\n"
        "Notable rolls\n- Kay, Attack: 1d20+5 = 25, natural 20\n"
        "- Bob: 3d6 = 3, every die at its lowest"
    )


def test_a_recap_counts_in_the_games_own_coins_and_is_bounded():
    table = Table("coins")
    kay = table.add("Kay", owner=table.ann, gp=12)
    table.do("start_night", name="The fair")
    table.do("buy", character=kay, item={"name": "Rope", "price": {"cost": 250}})
    for number in range(MAX_LINES + 5):
        table.do("give_item", holder="party", name=f"Gem {number}")
    text = recap(table)
    assert "- Kay: Rope (2 gp 5 sp)" in text
    assert "12 gp → 9 gp 5 sp" in text
    assert f"- The party: Gem {MAX_LINES - 1}\n- And 5 more\n" in text


def test_only_one_night_is_under_way(table):
    assert table.refused("start_night", by=table.ann).code == "forbidden"
    assert table.refused("end_night").code == "stale"
    table.do("start_night")
    assert table.refused("start_night").code == "stale"
    ended = table.do("end_night")
    assert recap(table) == "Game night 1\n\nNothing to report."
    assert table.do("start_night").title == "Game night 2 begins"
    assert table.refused("undo", seq=ended.seq).code == "cannot_undo"
