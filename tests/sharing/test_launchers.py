"""The double-click launchers, with stand-ins for Python and for what fetches it."""

import hashlib
import io
import os
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing

import pytest

from tests.sharing.stand_ins import download_site, script
from tests.support.checkout import ROOT
from tests.support.redis import HOST, wait_until
from tests.support.server import Server

FOLDER = "Ann & Bo's (game)"
RELEASES = "https://github.com/astral-sh/python-build-standalone/releases/download"
PYTHON = '[ "$1" = -c ] || echo "ran $1"'


def run(*command, **options):
    done = subprocess.run(
        command, input="\n", capture_output=True, text=True, timeout=120, **options
    )
    return done.returncode, done.stdout + done.stderr


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / FOLDER / "scripts")
    return tmp_path / FOLDER


@pytest.fixture
def mac(tmp_path, folder):
    """The site that Python comes from, with `launch`. Only the URL, hash and patience differ."""
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w:gz") as tar:
        tar.add(script(tmp_path / "python3", PYTHON), "python/bin/python3")
    script(tmp_path / "bin" / "uname", "echo Darwin arm64")
    script(tmp_path / "bin" / "python3", "exit 1")
    env = {"HOME": str(tmp_path), "PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}"}
    with download_site(archive.getvalue()) as site:
        launcher = shutil.copy(ROOT / "Start vttbridge.command", folder)
        text = (ROOT / "Start vttbridge.command").read_text()
        assert RELEASES in text
        text = re.sub("[0-9a-f]{64}", hashlib.sha256(site.content).hexdigest(), text)
        text = text.replace(RELEASES, site.url).replace("--speed-time 30", "--speed-time 1")
        (folder / "Start vttbridge.command").write_text(text)
        site.launch = lambda: run(launcher, env=env)
        site.kept = lambda: [path.name for path in tmp_path.glob("Library/*/vttbridge/*")]
        yield site


def test_a_mac_fetches_python_once(mac, folder):
    for _ in range(2):
        status, output = mac.launch()
        assert (status, f"ran {folder}/scripts/launch.py" in output) == (0, True)
    name = "cpython-3.13.15%2B20260814-aarch64-apple-darwin-install_only_stripped.tar.gz"
    assert (mac.asked, mac.kept()) == ([f"/20260814/{name}"], ["python-3.13.15"])


def test_a_mac_uses_an_installed_python_and_stays_open_if_it_fails(mac, tmp_path):
    script(tmp_path / "bin" / "python3", '[ "$1" = -c ]')
    assert mac.launch() == (1, "Press Return to close.\n")
    assert mac.asked == []


@pytest.mark.parametrize("mode", ["refuse", "cut", "hang", "change"])
def test_a_mac_keeps_no_bad_download(mac, mode):
    mac.mode = mode
    status, output = mac.launch()
    assert ("not the expected file" if mode == "change" else "could not be downloaded") in output
    assert (status, mac.kept()) == (1, [])


WINDOWS_PROGRAMS = {
    "py": 'if not "%CASE%"=="installed" exit /b 1\nif not "%1"=="-c" echo ran py %1',
    "python": "exit /b 9009",
    "curl": 'if "%CASE%"=="offline" exit /b 22\necho fetched %*',
    "certutil": 'if "%CASE%"=="changed" echo 0123\nif "%CASE%"=="changed" exit /b 0\necho %SHA256%',
    "tar": 'if "%CASE%"=="full" exit /b 1\nmd python\ncopy "%FAKES%\\own.cmd" python\\python.cmd',
    "own": 'if "%CASE%"=="blocked" exit /b 1\nif not "%1"=="-c" echo ran own %1',
}


@pytest.mark.skipif(not shutil.which("wine"), reason="needs Wine")
def test_the_windows_launcher_takes_each_path(tmp_path, folder):
    """Wine has no curl, tar, certutil or Python, so the script calls batch files for those."""
    (tools := tmp_path / "tools").mkdir()
    for name, body in WINDOWS_PROGRAMS.items():
        (tools / f"{name}.cmd").write_text(f"@echo off\n{body}\nexit /b 0\n", newline="\r\n")
    text = (ROOT / "Start vttbridge.cmd").read_text(encoding="ascii")
    text = re.sub(r'"%TOOLS%\\(curl|tar|certutil)\.exe"', r"call \1.cmd", text)
    (folder / "play.cmd").write_text(text.replace("python.exe", "python.cmd"), newline="\r\n")
    env = {"PATH": os.environ["PATH"], "WINEPREFIX": str(tmp_path / "wine"), "WINEDEBUG": "-all"}
    env |= dict.fromkeys(("WINEPATH", "FAKES"), f"Z:{tools}".replace("/", "\\"))

    def launch(case):
        status, output = run("wine", "cmd", "/c", "play.cmd", cwd=folder, env=env | {"CASE": case})
        assert ("Press any key" in output) == (status != 0), output
        return output, [path.name for path in tmp_path.glob("wine/drive_c/users/*/*/*/vttbridge/*")]

    for case, words, kept in (
        ("installed", "ran py scripts\\launch.py", []),
        ("offline", "could not be downloaded", []),
        ("changed", "not the expected file", []),
        ("full", "could not be unpacked", []),
        ("blocked", "would not run", ["python-3.13.15"]),
        ("offline", "ran own scripts\\launch.py", ["python-3.13.15"]),
    ):
        output, found = launch(case)
        assert (words in output, found) == (True, kept), output
    shutil.rmtree(folder / "scripts")
    assert "Extract All" in launch("installed")[0]


def test_set_up_waits_for_another_window_and_explains_a_failure(folder, tmp_path):
    # With no pyproject.toml, it fails before it installs anything.
    for name in ("python", "pip"):
        script(folder / ".venv" / "bin" / name, "exit 1")
    with closing(sqlite3.connect(folder / ".setup.lock")) as other:
        other.execute("BEGIN EXCLUSIVE")
        command = [sys.executable, folder / "scripts" / "launch.py"]
        with (log := tmp_path / "log").open("w") as output:
            launch = subprocess.Popen(command, stdout=output, stderr=output)
        wait_until(lambda: "Waiting for it" in log.read_text(), "it waits")
        assert launch.poll() is None
    assert launch.wait(30) == 1
    assert re.search("Could not set up vttbridge.*Things to try", log.read_text(), re.DOTALL)


async def test_a_second_start_opens_the_first_server(tmp_path, monkeypatch):
    opened = tmp_path / "opened"
    monkeypatch.setenv("BROWSER", str(script(tmp_path / "browser", f'echo "$1" > "{opened}"')))
    with Server(tmp_path) as server:
        assert "already running" in server.cli("serve", "--open").stdout
        address, code = opened.read_text().strip().split("/#host=")
        assert address == server.url
        async with server.socket() as wire:
            await wire.send({"type": "host_hello", "protocol": 1, "token": code})
            assert (await wire.next("host_welcome"))["token"]

        # Another program takes the port of a server that was killed.
        server.kill()
        opened.unlink()
        with socket.create_server((HOST, server.port)):
            server.flags = ["--open"]
            server.start()
            wait_until(lambda: opened.exists() and "#host=" in opened.read_text(), "it is opened")
        assert f"Port {server.port} is taken" in server.output
        assert not opened.read_text().startswith(server.url)


def test_two_starts_at_once_make_one_server(tmp_path):
    server = Server(tmp_path)
    command = [sys.executable, "-m", "vttbridge", "serve", "--open", "--no-browser"]
    command += ["--port", str(server.port), *server.storage]
    both = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    try:
        said = [one.stdout.readline() for one in both]
        assert sorted("already running" in line for line in said) == [False, True]
        assert all(server.url in line for line in said)
    finally:
        for one in both:
            one.kill()
            one.communicate()
