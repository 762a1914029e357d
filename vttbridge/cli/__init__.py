"""The `vttbridge` command. Each command imports what only it needs, so that all start quickly."""

from typing import Any

import click

from vttbridge import __version__
from vttbridge.cli.console import printable
from vttbridge.cli.play import roll, watch
from vttbridge.cli.serve import host, serve
from vttbridge.cli.shops import shop
from vttbridge.cli.systems import system_group
from vttbridge.cli.tables import table
from vttbridge.cli.verify import verify


class _Commands(click.Group):
    def main(self, *args: Any, **more: Any) -> Any:
        # On Windows, click would take even a quoted name, formula or password for a file pattern.
        return super().main(*args, windows_expand_args=False, **more)

    def invoke(self, context: click.Context) -> Any:
        """An error is one line, even if it quotes what a user typed."""
        try:
            return super().invoke(context)
        except (click.UsageError, BrokenPipeError):
            raise
        except click.ClickException as error:
            message = error.format_message()
        except OSError as error:
            message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        except UnicodeEncodeError:
            message = "Some of that text is not valid Unicode. Type it again."
        raise click.ClickException(printable(message))


@click.group(
    cls=_Commands,
    commands=[serve, table, shop, system_group, verify, watch, roll, host],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="vttbridge")
def main() -> None:
    """Wealth checks and fair dice for tabletop groups."""
