"""What a search of the log matches, for each seat."""

import pytest

from vttbridge.protocol.codec import encode
from vttbridge.table.search import Search
from vttbridge.table.views import view


@pytest.fixture
def found(table):
    def roll(formula, **more):
        return table.do("roll", formula=formula, faces=[2], **more)

    ogre = table.add("Ogre", visibility="gm", wealth=1)
    kit = {"name": "Spacer\u2019s kit", "price": {"dc": 3}}
    events = {
        "public": roll("1d6 # Straße", by=table.ann, character=table.kay),
        "secret": roll("1d8 # poison", by=table.ann, visibility="gm"),
        "ogre": roll("1d4", character=ogre),
        "kit": table.do("buy", character=table.lee, item=kit),
        "call": table.do("call_roll", name="Spot", characters=[table.kay, ogre], target=987),
    }
    table.ogre = ogre

    def matching(seat, text="", kind=None, person=None, character=None):
        search = Search(text, kind, person, character)
        names = [name for name, event in events.items() if search.matches(view(event, seat))]
        assert not any(search.rules_out(encode(events[name]), seat) for name in names)
        return names

    return matching


def test_every_word_must_show_in_any_case_and_with_any_apostrophe(table, found):
    assert found(table.bob, "STRASSE kay") == ["public"]
    assert found(table.bob, "spacer's") == ["kit"]
    assert found(table.bob, "strasse lee") == []


def test_by_person_character_and_kind(table, found):
    assert found(table.gm, person=table.ann) == ["public", "secret"]
    assert found(table.gm, character=table.kay) == ["public", "call"]
    kinds = [found(table.gm, kind=kind) for kind in ("dice", "secret", "calls", "money")]
    assert kinds == [["public", "secret", "ogre"], ["secret", "ogre"], ["call"], ["kit"]]


def test_only_what_the_seat_sees_can_match(table, found):
    for text, matches in ("poison", ["secret"]), ("ogre", ["ogre", "call"]), ("987", ["call"]):
        assert (found(table.gm, text), found(table.bob, text)) == (matches, [])
    assert found(table.bob, character=table.ogre) == found(table.bob, kind="secret") == []
    assert found(table.bob, person=table.ann) == ["public"]


def test_a_secret_takes_as_much_work_whatever_it_says(table):
    secret = encode(table.do("roll", formula="1d6 # poison", visibility="gm", faces=[1]))
    public = encode(table.do("roll", formula="1d6 # poison", faces=[1]))
    search = Search("antidote", None, None, None)
    assert [search.rules_out(stored, table.bob) for stored in (secret, public)] == [False, True]
