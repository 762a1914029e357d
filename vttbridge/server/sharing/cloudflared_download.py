"""Finding cloudflared, or fetching one pinned release of it."""

import asyncio
import hashlib
import platform
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from vttbridge.server.sharing.programs import running
from vttbridge.server.sharing.progress import SharingError, Step, Steps

VERSION = "2026.8.2"
RELEASE = f"https://github.com/cloudflare/cloudflared/releases/download/{VERSION}"
# Of each file as downloaded. For a .tgz, the release notes give that of the program inside.
SHA256 = {
    "windows-amd64.exe": "c29eee2b121f5436a642eed69fd9767da7e7b8c510fa50aaa130337f931357b5",
    "darwin-arm64.tgz": "9042c2c5d8b2de78e60f313d5fb31b6c5c1cebde787a3caf1f2c9588084ac442",
    "darwin-amd64.tgz": "f1727723c586500e2092368ae21871b3df7ddfd2cb097f22d81bee4a9c458bb4",
    "linux-amd64": "fcfb02b575a52ca1af2e3267af4e1517bcdeb30ac48c834c69abaed3c0576ad2",
    "linux-arm64": "7747d94570fb390cf47dcb4f9555c193c6355cda9793f0d878d9049e5d6a7790",
}
_BUILDS = {
    ("Windows", "AMD64"): "windows-amd64.exe",
    ("Windows", "ARM64"): "windows-amd64.exe",
    ("Darwin", "arm64"): "darwin-arm64.tgz",
    ("Darwin", "x86_64"): "darwin-amd64.tgz",
    ("Linux", "x86_64"): "linux-amd64",
    ("Linux", "aarch64"): "linux-arm64",
}
STALLED_SECONDS = 30
_MAX_BYTES = 200_000_000
_BY_HAND = "You can also install cloudflared yourself."


def _own_copy(data_dir: Path) -> Path:
    suffix = ".exe" if sys.platform == "win32" else ""
    return data_dir / "programs" / f"cloudflared-{VERSION}{suffix}"


def installed(data_dir: Path) -> str | None:
    return shutil.which("cloudflared") or shutil.which(str(_own_copy(data_dir).absolute()))


async def download(data_dir: Path) -> Steps:
    """Ends once it is installed. A file with another hash is never unpacked, kept or run."""
    build = _BUILDS.get((platform.system(), platform.machine()))
    # Windows and macOS come with curl, and it knows their certificates, as Python may not.
    if not build or not (curl := shutil.which("curl")):
        lack = "curl, to download with" if build else "checked download for this kind of computer"
        raise SharingError(f"There is no {lack}. Install cloudflared yourself, then try again.")
    target = _own_copy(data_dir)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        file = Path(folder, build)
        async with running(
            curl, "--fail", "--location", "--silent", "--show-error", "--output", file,
            "--max-filesize", str(_MAX_BYTES), "--connect-timeout", str(STALLED_SECONDS),
            "--speed-time", str(STALLED_SECONDS), f"{RELEASE}/cloudflared-{build}",
        ) as fetch:  # fmt: skip
            while await fetch.runs_for(0.25):
                so_far = _megabytes(file)
                yield Step("downloading", f"Downloading cloudflared: {so_far} MB so far.")
        if fetch.exit.result() != 0:
            raise SharingError(
                f"The download failed. Check your internet connection.{fetch.last_words}"
            )
        await asyncio.to_thread(_install, file, target)


def _megabytes(file: Path) -> int:
    return file.stat().st_size // 10**6 if file.exists() else 0


def _install(file: Path, target: Path) -> None:
    content = file.read_bytes()
    if hashlib.sha256(content).hexdigest() != SHA256[file.name]:
        raise SharingError(
            f"The download was not the expected file, so it was deleted unused. {_BY_HAND}"
        )
    if file.suffix == ".tgz":
        with tarfile.open(file) as archive:
            [member] = [
                one for one in archive if one.isfile() and Path(one.name).name == "cloudflared"
            ]
            program = archive.extractfile(member)
            assert program
            content = program.read()
        file.write_bytes(content)
    file.chmod(0o755)
    file.replace(target)
