"""Shops as people keep them in spreadsheets."""

from vttbridge.spreadsheets.isolated import read_isolated
from vttbridge.spreadsheets.shop import MOST_BYTES, ShopFile, read_shop

__all__ = ["MOST_BYTES", "ShopFile", "read_isolated", "read_shop"]
