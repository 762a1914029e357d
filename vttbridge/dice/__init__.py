"""Dice in Foundry VTT's notation, rolled from a source that the caller supplies."""

from vttbridge.dice.errors import DiceError, FormulaError, VoidRollError
from vttbridge.dice.formula import Formula
from vttbridge.dice.habits import Reading, read_rolls
from vttbridge.dice.parser import parse, parse_recorded
from vttbridge.dice.result import Die, Draw, Roll
from vttbridge.dice.rolling import evaluate, roll

__all__ = [
    "DiceError",
    "Die",
    "Draw",
    "Formula",
    "FormulaError",
    "Reading",
    "Roll",
    "VoidRollError",
    "evaluate",
    "parse",
    "parse_recorded",
    "read_rolls",
    "roll",
]
