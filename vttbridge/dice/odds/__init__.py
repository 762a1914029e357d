"""Exact odds, worked out in short steps and within a budget."""

from vttbridge.dice.odds.budget import Budget, OutOfReachError
from vttbridge.dice.odds.distribution import Distribution
from vttbridge.dice.odds.formulas import Odds, odds_of
from vttbridge.dice.odds.plain import joint

__all__ = ["Budget", "Distribution", "Odds", "OutOfReachError", "joint", "odds_of"]
