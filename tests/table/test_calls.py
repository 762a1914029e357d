"""The GM calls for a roll."""

import pytest

from tests.support.table import Table, notes, snapshot
from vttbridge.model.entities import CallTarget, SavedRoll
from vttbridge.table.views import view


def call(table, name="Listen", **more):
    """Its event, and the request of each of the called, by name."""
    event = table.do("call_roll", name=name, **more)
    return event, {called.name: called.pending for called in event.called}


def called(event, seat):
    return [one.name for one in view(event, seat).called or ()]


def test_everyone_is_each_played_character_and_each_player_without_one(table):
    table.add("Shopkeeper", wealth=1)
    table.do("invite", name="Cy")
    event, asked = call(table)
    assert called(event, table.spectator) == ["Kay", "Lee", "Cy"]
    answer = table.do("answer_call", pending=asked["Cy"], faces=[4])
    assert (answer.by, answer.roller, answer.character) == ("GM", "Cy", None)


def test_each_answer_is_a_public_roll_of_its_own_and_there_is_only_one(table):
    event, asked = call(table, formula="1d6")
    assert table.refused("answer_call", by=table.bob, pending=asked["Kay"]).code == "not_found"
    kay = table.do("answer_call", by=table.ann, pending=asked["Kay"], faces=[3])
    lee = table.do("answer_call", pending=asked["Lee"], formula="1d6+2", faces=[3])
    seen = [(e.type, e.roller, e.call, e.rolls[0].total, e.fair.n) for e in (kay, lee)]
    assert seen == [("roll", "Kay", event.seq, 3, 1), ("roll", "Lee", event.seq, 5, 2)]
    for seat in table.ann, table.gm:
        assert table.refused("answer_call", by=seat, pending=asked["Kay"]).code == "not_found"


def test_a_void_answer_is_still_the_answer_and_several_rolls_are_refused(table):
    _, asked = call(table, characters=[table.kay], target=10)
    answer = {"by": table.ann, "pending": asked["Kay"]}
    assert table.refused("answer_call", **answer, formula="2#1d20").code == "bad_formula"
    void = table.do("answer_call", **answer, formula="20/(1d20cs>=15)", faces=[3])
    assert (void.rolls[0].total, table.pending()) == (None, [])


def test_a_remembered_formula_answers_the_next_call_of_that_name(table):
    _, asked = call(table)
    kay = {"by": table.ann, "faces": [10]}
    table.do("answer_call", pending=asked["Kay"], formula="1d20+5", remember=True, **kay)
    totals = [
        table.do("answer_call", pending=call(table, name)[1]["Kay"], **kay).rolls[0].total
        for name in ("listen", "Spot")
    ]
    assert totals == [15, 10]
    assert [one.name for one in table.state.all(SavedRoll).values()] == ["Listen"]


@pytest.mark.parametrize(
    ("under", "face", "mark"),
    [(False, 11, "miss"), (False, 12, "hit"), (True, 12, "hit"), (True, 13, "miss")],
)
def test_the_gm_is_told_who_reached_the_target(table, under, face, mark):
    _, asked = call(table, target=12, under=under)
    answer = table.do("answer_call", by=table.ann, pending=asked["Kay"], faces=[face])
    assert [note.mark for note in view(answer, table.gm).notes] == [mark]


def test_nothing_that_a_player_is_sent_depends_on_the_target():
    def sent(**target):
        table = Table("stardrive")
        table.add("Kay", owner=table.ann, wealth=9)
        _, asked = call(table, **target)
        joining = snapshot(table, table.ann)
        answer = table.do("answer_call", by=table.ann, pending=asked["Kay"], faces=[10])
        table.do("undo", seq=answer.seq)
        seats = table.ann, table.bob, table.spectator
        return joining, [table.seen(event, seat) for event in table.log for seat in seats]

    assert sent() == sent(target=5) == sent(target=15, under=True)


def test_a_hidden_character_answers_unseen(table):
    ogre = table.add("Ogre", visibility="gm", wealth=1)
    event, asked = call(table, characters=[table.kay, ogre])
    assert (called(event, table.gm), called(event, table.ann)) == (["Kay", "Ogre"], ["Kay"])
    answer = table.do("answer_call", pending=asked["Ogre"], faces=[9])
    alone, _ = call(table, characters=[ogre])
    assert [view(one, table.ann).type for one in (answer, alone)] == ["hidden", "hidden"]


@pytest.mark.parametrize(
    ("asked_for", "chosen", "kept", "ann_sees_dice"),
    [
        ("gm", "public", "public", True),
        ("public", "gm", "public", True),
        ("public", "public", "gm", True),
        ("blind", "gm", "public", False),
        ("gm", "blind", "public", False),
    ],
)
def test_the_most_secret_choice_holds(table, asked_for, chosen, kept, ann_sees_dice):
    table.do("save_roll", character=table.kay, name="Listen", formula="1d20", visibility=kept)
    event, asked = call(table, visibility=asked_for)
    assert called(event, table.bob) == ["Kay", "Lee"][asked_for != "public" :]
    answer = table.do(
        "answer_call", by=table.ann, pending=asked["Kay"], visibility=chosen, faces=[9]
    )
    assert (view(answer, table.bob).type, answer.fair) == ("hidden", None)
    assert bool(view(answer, table.ann).rolls) == ann_sees_dice


def test_the_gm_can_stop_waiting_and_an_undone_answer_keeps_its_target(table):
    event, asked = call(table, target=12)
    answer = table.do("answer_call", pending=asked["Kay"], faces=[1])
    table.do("end_call", seq=event.seq)
    assert (table.pending(), table.state.all(CallTarget)) == ([], {})
    assert table.refused("end_call", seq=event.seq).code == "not_found"
    table.do("undo", seq=answer.seq)
    again = table.do("answer_call", pending=asked["Kay"], faces=[20])
    assert notes(again, table.gm) == ["needed 12 or more"]
