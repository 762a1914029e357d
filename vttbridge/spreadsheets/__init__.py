"""Shops as people keep them in spreadsheets, or copy them from books and web pages."""

from vttbridge.spreadsheets.choices import Choices
from vttbridge.spreadsheets.isolated import read_isolated
from vttbridge.spreadsheets.loot import read_loot
from vttbridge.spreadsheets.shop import MAX_BYTES, ShopFile, read_shop

__all__ = ["MAX_BYTES", "Choices", "ShopFile", "read_isolated", "read_loot", "read_shop"]
