"""Posting what is public of a table to a Discord channel."""
