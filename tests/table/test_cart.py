"""A kept cart, checked against the shops."""

from vttbridge.table.cart import CartWare, check_cart
from vttbridge.table.steps import finish


def test_a_ware_is_found_again_by_name_and_a_hidden_one_is_as_good_as_gone(table):
    ware = table.ware("Rope", {"dc": 4})
    shop = table.state.kinds["ware"][ware].shop
    kept = [CartWare(ware, shop, "Rope", "DC 4")]

    def now(seat):
        return finish(check_cart(table.system, table.state, seat, kept))[0]

    table.do("edit_ware", ware=ware, name="Cord", price={"dc": 6})
    assert now(table.ann) == CartWare(ware, shop, "Cord", "DC 6")
    table.do("remove_ware", ware=ware)
    assert now(table.ann) is None
    table.do("stock_shop", shop=shop, wares=[{"name": "Rope", "price": {"dc": 5}}])
    found = now(table.ann)
    assert (found.ware != ware, found.price_text) == (True, "DC 5")
    table.do("edit_shop", shop=shop, open=False)
    assert (now(table.ann), now(table.gm)) == (None, found)
    table.do("edit_shop", shop=shop, open=True)
    table.do("edit_ware", ware=found.ware, hidden=True)
    assert (now(table.ann), now(table.gm)) == (None, found)
