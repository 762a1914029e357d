"""The log says who did what by name, so a player's name must not pass for someone else's."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count

_GM = re.compile(r"(the)?(gm|dm|gamemaster|dungeonmaster|host)")
# Cyrillic and Greek letters that are drawn like those of "GM".
_LOOKALIKES = str.maketrans("\u050d\u043c\u03bc", "gmm")


def _words(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", name).casefold().translate(_LOOKALIKES)
    shown = "".join(letter for letter in plain if unicodedata.category(letter) != "Cf")
    return "".join(c if unicodedata.category(c)[0] not in "PZ" else " " for c in shown).split()


def passes_for_gm(name: str) -> bool:
    words = _words(name)
    return "gm" in words or bool(_GM.fullmatch("".join(words)))


def is_taken(name: str, others: Iterable[str]) -> bool:
    """Whatever its case, spacing and punctuation."""
    return "".join(_words(name)) in {"".join(_words(other)) for other in others}


def free_name(wanted: str, others: list[str]) -> str:
    """For a newcomer, who cannot know which names are in use: a second Ann is "Ann 2"."""
    name = "Player" if passes_for_gm(wanted) else wanted
    numbered = (name if n == 1 else f"{name[:95]} {n}" for n in count(1))
    return next(one for one in numbered if not is_taken(one, others))
