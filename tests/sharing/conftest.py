from tests.server.conftest import stack, start
from tests.sharing.stand_ins import release, tunnels

__all__ = ["release", "stack", "start", "tunnels"]
