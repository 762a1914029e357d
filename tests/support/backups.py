"""Backups as bytes."""

from io import BytesIO

from vttbridge.admin import backups, restoring


async def back_up(store, table):
    await backups.back_up(store, table, file := BytesIO())
    return file.getvalue()


async def restore(store, data, **options):
    return await restoring.restore(store, BytesIO(data), **options)
