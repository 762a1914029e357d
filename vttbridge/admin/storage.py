"""Which store to open, and where the automatic backups go."""

from dataclasses import dataclass
from pathlib import Path

from vttbridge.store import Store, open_store


@dataclass(frozen=True)
class Storage:
    data_dir: Path
    redis_url: str | None = None
    accept_data_loss: bool = False

    async def open(self) -> Store:
        return await open_store(
            data_dir=self.data_dir, redis_url=self.redis_url, accept_data_loss=self.accept_data_loss
        )
