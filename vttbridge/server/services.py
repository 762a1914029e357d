"""What the connections of one process share: the store, the limits and the live tables."""

import asyncio
import time

from vttbridge.admin.addresses import Address, local_address
from vttbridge.admin.backup_folder import BackupFolder
from vttbridge.admin.host_keys import HostKeys
from vttbridge.live import tasks
from vttbridge.live.runner import Runner
from vttbridge.live.table_log import NoSuchTableError, TableLog, is_table_id
from vttbridge.protocol.messages import NewAddress
from vttbridge.server.health import Health
from vttbridge.server.limits import Limits
from vttbridge.server.metrics import count_event
from vttbridge.server.settings import Settings
from vttbridge.server.sharing.supervisor import Supervisor
from vttbridge.store import Store, StoreUnavailableError

SWEEP_SECONDS = 5
_SWEPT_AT_ONCE = 10


class Services:
    def __init__(self, settings: Settings, store: Store) -> None:
        self.settings = settings
        self.store = store
        self.address = Address(
            store, settings.public_url, local_address(settings.host, settings.port)
        )
        self.address.on_change(self._announce_address)
        self.host_keys = HostKeys(store)
        self.backups = BackupFolder(settings.storage.data_dir)
        self.limits = Limits(settings)
        self.sharing = Supervisor(settings, self.address, self.limits)
        self.runners: dict[str, Runner] = {}
        self._loading: dict[str, asyncio.Task[Runner]] = {}
        self.health = Health(store, self._store_is_back)
        # Watching and unwatching one table must not overtake each other.
        self._watching = asyncio.Lock()

    async def runner(self, table: str) -> Runner:
        """Raises `NoSuchTableError`."""
        if (runner := self.runners.get(table)) and not runner.deleted:
            runner.used_at = time.monotonic()
            return runner
        if not is_table_id(table):
            raise NoSuchTableError
        if table not in self._loading:
            self._loading[table] = asyncio.create_task(self._load(table))
        return await asyncio.shield(self._loading[table])

    async def _load(self, table: str) -> Runner:
        try:
            log = await TableLog.load(self.store, table, serving=True)
            if self.limits.enforced:
                log.clock = time.thread_time
            runner = Runner(log, self.limits.slices, lambda: self.address.current, count_event)
            async with self._watching:
                await self.store.watch(table, runner)
                self.runners[table], runner.used_at = runner, time.monotonic()
            return runner
        finally:
            del self._loading[table]

    def _announce_address(self) -> None:
        for runner in self.runners.values():
            runner.subscribers.announce(NewAddress(self.address.current))

    def _store_is_back(self) -> None:
        tasks.spawn(self.host_keys.save())
        for runner in self.runners.values():
            runner.log_changed()

    async def keep_sweeping(self) -> None:
        """Unload idle tables. Check the others for changes, since notifications can be lost."""
        while True:
            await asyncio.sleep(min(SWEEP_SECONDS, self.settings.idle_seconds))
            self.limits.sweep()
            try:
                for number, (table, runner) in enumerate(list(self.runners.items()), 1):
                    await self._sweep(table, runner)
                    if number % _SWEPT_AT_ONCE == 0:
                        # All at once, the checks would hold up commands.
                        await asyncio.sleep(0.01)
                await self.address.refresh()
            except StoreUnavailableError as error:
                self.health.failed(error)

    async def _sweep(self, table: str, runner: Runner) -> None:
        async with self._watching:
            if self.runners.get(table) is not runner:
                return
            if runner.retire_if_idle(self.settings.idle_seconds):
                del self.runners[table]
                await self.store.unwatch(table)
                return
        runner.presence.update()
        runner.waiting_room.check()
        runner.log_changed()

    async def stop(self) -> None:
        await asyncio.gather(*(runner.stop() for runner in self.runners.values()))
