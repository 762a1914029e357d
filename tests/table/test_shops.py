"""Stocking shops, importing again, browsing and haggling."""

from tests.support.table import snapshot
from vttbridge.model.description import Fact, Weight

DAMAGE = {"label": "Damage", "value": "2d6"}
CURSE = {"label": "Curse", "value": "Whispers"}


def test_an_item_keeps_its_wares_description_but_not_the_gms_details(table):
    told = {"note": "Oiled", "category": "Guns", "weight": {"amount": 2.5, "unit": "lb"}}
    ware = table.ware("Pistol", {"dc": 2}, **told, details=[DAMAGE], gm_details=[CURSE])
    bought = table.do("buy", by=table.ann, character=table.kay, ware=ware)
    [item] = table.items(table.kay)
    assert (item.note, item.category, item.weight) == ("Oiled", "Guns", Weight(2.5, "lb"))
    assert item.details == (Fact("Damage", "2d6"),)
    assert "Whispers" not in table.seen(bought, table.ann) + snapshot(table, table.ann)
