"""Fuzz one target with atheris (`pip install atheris`; it may need clang to build).

An input that fails is saved in the current folder as crash-* or timeout-*. Once the fault
is fixed, add that input to tests/protocol/test_fuzz_targets.py.
"""

import argparse
import sys
import tempfile
from pathlib import Path


def main():
    parser = argparse.ArgumentParser("python -m fuzz", description=__doc__)
    parser.add_argument("target", choices=("formula", "odds", "frame", "shop"))
    parser.add_argument("--seconds", type=int, default=60)
    arguments = parser.parse_args()

    import atheris

    with atheris.instrument_imports(include=["vttbridge"]):
        from fuzz.targets import TARGETS

    target, seeds = TARGETS[arguments.target]
    # libFuzzer ends the process itself, so the corpus stays for the next run to build on.
    corpus = Path(tempfile.gettempdir(), f"vttbridge-fuzz-{arguments.target}")
    corpus.mkdir(exist_ok=True)
    for number, seed in enumerate(seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
    flags = [f"-max_total_time={arguments.seconds}", "-timeout=20", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], *flags, str(corpus)], target)
    atheris.Fuzz()


main()
