"""Install what the checks need, then run all of them, or only those named."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import NamedTuple

import toolchain
from toolchain import SetupError, program, say

DEBIAN_PACKAGES = {
    "redis-server": "redis-server",
    "chromium-headless-shell": "chromium-headless-shell",
    "firefox-esr": "firefox-esr",
    "nginx": "nginx-light",
    "openssl": "openssl",
    "curl": "curl",
    "shasum": "perl",
}

NPM_RUN = ["npm", "--prefix", "clients", "run", "--silent"]
# The slowest come first, so that no core is left waiting for a late start.
CHECKS = {
    "mypy": ["mypy"],
    # Only the rules' own tests are measured, so that the server and browser tests are not slowed.
    "coverage": ["pytest", "--quiet", "tests/dice", "tests/systems", "tests/table", "--cov"],
    "node-test": [*NPM_RUN, "test"],
    "tsc": [*NPM_RUN, "tsc"],
    "biome": [*NPM_RUN, "lint"],
    "imports": ["lint-imports", "--no-logo"],
    "ruff": ["ruff", "check"],
    "format": ["ruff", "format", "--check"],
}
STEPS = {
    "build": [*NPM_RUN, "build"],
    **CHECKS,
    "pytest": ["pytest", "--numprocesses=logical", "--maxprocesses=8", "--dist=worksteal"],
}


class Outcome(NamedTuple):
    step: str
    passed: bool
    seconds: float
    output: str

    def __str__(self) -> str:
        return f"{'ok' if self.passed else 'FAILED':6} {self.step:9} {self.seconds:5.1f} s"


def install_programs() -> None:
    """Install the real servers and browsers that the tests drive."""
    # Debian keeps nginx in a folder that only root has on PATH.
    os.environ["PATH"] += f"{os.pathsep}/usr/sbin"
    missing = [name for name in DEBIAN_PACKAGES if not shutil.which(name)]
    if os.environ.get("VTTBRIDGE_CHROMIUM") and "chromium-headless-shell" in missing:
        missing.remove("chromium-headless-shell")
    if not missing:
        return
    if sys.platform != "linux" or not shutil.which("apt-get"):
        say(f"Not on PATH: {', '.join(missing)}. The tests that use them will fail.")
    else:
        packages = [DEBIAN_PACKAGES[name] for name in missing]
        say(f"The tests need {', '.join(packages)}. Installing with apt-get, as root.")
        sudo = [] if os.geteuid() == 0 else [program("sudo")]
        apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        toolchain.run(*apt, "update")
        toolchain.run(*apt, "install", "--yes", "--no-install-recommends", *packages)


def run_step(step: str, *, live: bool = False) -> Outcome:
    """Run one step. Unless it is `live`, its output is held so that steps never interleave."""
    name, *arguments = STEPS[step]
    started = time.monotonic()
    result = subprocess.run(
        [program(name), *arguments],
        cwd=toolchain.ROOT,
        stdout=None if live else subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    return Outcome(step, result.returncode == 0, time.monotonic() - started, result.stdout or "")


def run_steps(steps: list[str]) -> list[Outcome]:
    # The other steps read the generated types and the built pages.
    say("== build")
    outcomes = [run_step("build", live=True)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for done in as_completed([pool.submit(run_step, step) for step in CHECKS if step in steps]):
            outcome = done.result()
            say(f"\n== {outcome.step}\n{outcome.output.strip()}")
            outcomes.append(outcome)
    if "pytest" in steps:
        say("\n== pytest")
        outcomes.append(run_step("pytest", live=True))
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=", ".join(STEPS))
    steps = parser.parse_args().steps or list(STEPS)
    if unknown := [step for step in steps if step not in STEPS]:
        parser.error(f"no step is called {unknown[0]}; choose from {', '.join(STEPS)}")

    try:
        if "pytest" in steps:
            install_programs()
        toolchain.install_project(tests=True)
        toolchain.install_node()
        toolchain.install_npm_packages(tests=True)
        outcomes = run_steps(steps)
    except SetupError as error:
        sys.exit(f"Could not set up the checks. {error}")

    say("\n" + "\n".join(map(str, outcomes)))
    if failed := [outcome.step for outcome in outcomes if not outcome.passed]:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
