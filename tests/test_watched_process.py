"""The watcher, where the platform differs from Linux."""

import psutil

from vttbridge.watched_process import read_watched


def test_an_answer_is_not_lost_when_the_watcher_is_late_to_look(monkeypatch):
    memory_info = psutil.Process.memory_info

    def as_on_windows_and_macos(process):
        # The server's thread can keep the watcher from running for longer than a small file takes.
        for _ in range(50):
            process.cpu_percent(0.01)
            if process.status() == psutil.STATUS_ZOMBIE:
                raise psutil.NoSuchProcess(process.pid)
        return memory_info(process)

    monkeypatch.setattr(psutil.Process, "memory_info", as_on_windows_and_macos)
    assert read_watched(bytes.upper, b"read", memory=10**9, seconds=30) == b"READ"
