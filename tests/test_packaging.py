"""A wheel and an install from a git URL each serve the pages from outside the checkout."""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import tarfile
import venv
import zipfile
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.checkout import ROOT, copy_sources

PIP = [sys.executable, "-m", "pip"]
BIN = "Scripts" if sys.platform == "win32" else "bin"


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def sources(tmp_path):
    return copy_sources(tmp_path / "source files")


def install(requirement, folder, env=None):
    """Install into an empty environment, so that an undeclared dependency shows."""
    venv.create(folder)
    pins = ["--constraint", ROOT / "constraints.txt"]
    run(*PIP, "--python", folder, "install", "--no-compile", *pins, requirement, env=env)
    return shutil.which("vttbridge", path=folder / BIN)


def env_with_old_node(folder):
    folder.mkdir()
    (folder / "node.cmd").write_text("@echo v16.20.2\n")
    (folder / "node").write_text("#!/bin/sh\necho v16.20.2\n")
    (folder / "node").chmod(0o755)
    return {**os.environ, "PATH": os.pathsep.join([str(folder), *os.get_exec_path()])}


def content_type(url):
    with build_opener(ProxyHandler({})).open(url, timeout=10) as response:
        assert response.status == 200
        return response.headers.get_content_type()


async def assert_serves_pages(command, folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    flags = ["--port", str(port), "--data-dir", folder / "data"]
    server = await asyncio.create_subprocess_exec(command, "serve", *flags, cwd=folder)
    try:
        async with asyncio.timeout(60):
            while True:
                assert server.returncode is None, "the server stopped"
                try:
                    await asyncio.to_thread(content_type, f"http://127.0.0.1:{port}/healthz")
                    break
                except OSError:
                    await asyncio.sleep(0.1)
        for page in ("/", "/overlay"):
            url = f"http://127.0.0.1:{port}{page}"
            assert await asyncio.to_thread(content_type, url) == "text/html"
    finally:
        if server.returncode is None:
            server.terminate()
        await server.wait()


async def test_a_wheel_built_from_the_sdist_serves_the_pages(sources, tmp_path):
    for leftover in ("clients/node_modules/package/index.js", "vttbridge/static/stale.js"):
        (sources / leftover).parent.mkdir(parents=True)
        (sources / leftover).touch()

    run(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", tmp_path, cwd=sources)
    [sdist] = tmp_path.glob("*.tar.gz")
    run(*PIP, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, sdist)
    [wheel] = tmp_path.glob("*.whl")

    with tarfile.open(sdist) as tar, zipfile.ZipFile(wheel) as zipped:
        in_sdist, in_wheel = tar.getnames(), zipped.namelist()
    assert not [
        name for name in in_sdist + in_wheel if "node_modules" in name or "stale.js" in name
    ]
    targets = [recipe.parent.name for recipe in (ROOT / "clients").glob("*/build.mjs")]
    for target in {*targets} - {"tools"}:
        assert f"vttbridge/static/{target}/licences.txt" in in_wheel

    await assert_serves_pages(install(wheel, tmp_path / "venv"), tmp_path)


async def test_an_install_from_git_brings_its_own_node_and_serves_the_pages(sources, tmp_path):
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run("git", "init", cwd=sources)
    run("git", "add", "--all", cwd=sources)
    run("git", *author, "commit", "--no-gpg-sign", "--message", "Sources", cwd=sources)

    env = env_with_old_node(tmp_path / "old-node")
    command = install(f"git+{sources.as_uri()}", tmp_path / "venv", env)

    await assert_serves_pages(command, tmp_path)
