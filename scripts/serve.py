"""Install vttbridge in .venv if need be, then run `vttbridge serve` with the flags given."""

import os
import signal
import subprocess
import sys

import toolchain


def prepare() -> list[str]:
    """Bring the installation up to date, and return the server's command line."""
    toolchain.install_project(tests=False)
    # Kept with the pages, so that deleting them also builds them again.
    built = toolchain.Stamp(toolchain.STATIC / ".built", toolchain.client_sources())
    if not built.covers():
        toolchain.install_node()
        toolchain.build_clients()
        built.record()
    # Not the `vttbridge` program that pip makes, which Windows may block as unsigned.
    return [str(toolchain.PYTHON), "-P", "-m", "vttbridge", "serve", *sys.argv[1:]]


def main() -> None:
    try:
        command = prepare()
    except (toolchain.SetupError, OSError) as error:
        sys.exit(f"Could not set up vttbridge. {error}")
    except KeyboardInterrupt:
        sys.exit("Set-up was stopped. Run the same command to carry on.")
    if sys.platform == "win32":
        # Windows cannot replace a process. Ctrl+C reaches the server too, so wait for it to stop.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
