"""A real server process whose posts go to a stand-in."""

import sys

from tests.discord.stand_in import redirect
from tests.support.server import Server
from vttbridge.cli import main
from vttbridge.server.discord import poster


def server_for(discord, directory, *flags, **more):
    server = Server(directory, "--no-rate-limit", *flags, **more)
    server.prefix = [sys.executable, "-m", __name__, str(discord.port)]
    return server


if __name__ == "__main__":
    redirect(int(sys.argv[1]))
    poster.CLAIM_SECONDS = 3
    main(sys.argv[sys.argv.index("serve") :])
