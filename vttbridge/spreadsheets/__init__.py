"""Shops as people keep them in spreadsheets."""

from vttbridge.spreadsheets.isolated import read_isolated
from vttbridge.spreadsheets.shop import MAX_BYTES, ShopFile, read_shop

__all__ = ["MAX_BYTES", "ShopFile", "read_isolated", "read_shop"]
