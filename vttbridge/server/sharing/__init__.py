"""Letting other computers reach this server, for as long as the host wants."""
