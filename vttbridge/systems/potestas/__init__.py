"""Potestas: d20 Wealth checks, with seasons of employment and investment.

Docstrings name the heading of each rule. docs/systems/potestas.md lists our own rulings.
"""

from vttbridge.systems.potestas.system import Potestas

__all__ = ["Potestas"]
