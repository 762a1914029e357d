"""Star*Drive d20, and the d20 Modern rules that it builds on.

Docstrings name the heading of each rule. docs/systems/stardrive.md lists our own rulings.
"""

from vttbridge.systems.stardrive.modern import D20Modern
from vttbridge.systems.stardrive.system import StarDrive

__all__ = ["D20Modern", "StarDrive"]
