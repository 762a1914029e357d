from random import Random

import pytest

from vttbridge.live.used_ids import UsedIds


@pytest.mark.parametrize(
    "command_id", [lambda n: f"{n:016}", lambda n: Random(n).randbytes(16).hex()]
)
def test_no_used_id_is_missed_and_about_one_new_one_in_50_is_mistaken(command_id):
    ids = [f"seat{n % 5}:{command_id(n)}" for n in range(40_000)]
    used = UsedIds()
    for name in ids[:20_000]:
        used.add(name)
    reloaded = UsedIds(bytes(used.bits))
    assert all(map(reloaded.may_hold, ids[:20_000]))
    # Two places in 2**18 bits: (1 - e ** (-40,000 / 2**18)) ** 2 is 0.020, or 400 of these.
    assert sum(map(reloaded.may_hold, ids[20_000:])) < 500
