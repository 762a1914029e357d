"""Measure vttbridge against its peers. It needs Node and redis-server, on Linux, macOS or WSL."""

import argparse
import os
import sys
from pathlib import Path

from benchmarks import install
from benchmarks.works import WORKS


def _checkout(text: str) -> Path:
    path = Path(text).resolve()
    if not (path / "vttbridge" / "__main__.py").is_file():
        raise argparse.ArgumentTypeError(f"{path} is not a checkout of vttbridge")
    return path


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add, mode = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("works", nargs="*", metavar="WORK", help=f"{', '.join(WORKS)} (default: all)")
    add("--rounds", type=int, metavar="N", help="how often to run each trial (default: 5)")
    add("--seconds", type=int, metavar="N", help="one-second turns in a round (default: 5)")
    add("--quick", action="store_true", help="one round of one second, to see that it all runs")
    add("--json", type=Path, metavar="FILE", help="default: benchmarks/results/latest.json")
    mode("--profile", choices=WORKS, metavar="WORK", help="print vttbridge's top costs instead")
    mode("--against", type=_checkout, metavar="DIR", help="compare with this checkout, not peers")
    options = parser.parse_args()

    if unknown := [work for work in options.works if work not in WORKS]:
        parser.error(f"no work is called {unknown[0]}; choose from {', '.join(WORKS)}")
    if options.profile and options.works:
        parser.error("--profile takes one work")
    for name in ("rounds", "seconds"):
        if getattr(options, name) is None:
            setattr(options, name, 1 if options.quick else 5)
        elif getattr(options, name) < 1:
            parser.error(f"--{name} must be at least 1")
    if options.json and not options.json.parent.is_dir():
        parser.error(f"there is no folder {options.json.parent}")
    options.works = dict.fromkeys([options.profile] if options.profile else options.works or WORKS)
    options.json = options.json or install.RESULTS / "latest.json"
    # Node's compiler needs a few seconds to reach its full speed.
    options.warm_up = 1 if options.quick else 3
    return options


def main() -> None:
    options = _options()
    if sys.platform == "win32":
        sys.exit("The benchmarks need Redis, so run them in WSL.")
    try:
        if Path(sys.prefix).resolve() != install.VENV.resolve():
            install.install_harness()
            os.execv(install.PYTHON, [str(install.PYTHON), "-m", "benchmarks", *sys.argv[1:]])
        from benchmarks.rounds import run

        run(options)
    except install.SetupError as error:
        sys.exit(f"Could not set up the benchmarks. {error}")
    except KeyboardInterrupt:
        sys.exit("Stopped.")


main()
