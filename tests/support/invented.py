"""Games that were thought up first and written as files afterwards, from the format's docs."""

from functools import cache
from pathlib import Path

from vttbridge.systems.defined import from_toml, read_definition, system_from

FOLDER = Path(__file__).parents[1] / "systems" / "defined" / "games"
INVENTED = sorted(file.stem for file in FOLDER.glob("*.toml"))


@cache
def invented(name):
    text = (FOLDER / f"{name}.toml").read_text(encoding="utf-8")
    return system_from(read_definition(from_toml(text)))
