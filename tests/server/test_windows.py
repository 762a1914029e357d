"""asyncio's real proactor loop, with a stand-in for the part that calls Windows."""

import asyncio
import socket
from asyncio.proactor_events import BaseProactorEventLoop
from contextlib import closing

import pytest

from vttbridge.library_internals import survive_resets


def windows_error(number):
    error = OSError(22, "Windows says no")
    error.winerror = number
    return error


class Proactor:
    """Accepts give `outcomes` in turn. After those, nothing ever arrives."""

    def __init__(self, outcomes):
        self.outcomes = list(outcomes)

    def set_loop(self, loop):
        self.loop = loop

    def accept(self, listener):
        self.accepting = future = self.loop.create_future()
        if self.outcomes:
            outcome = self.outcomes.pop(0)
            (future.set_exception if isinstance(outcome, OSError) else future.set_result)(outcome)
        return future

    def recv_into(self, connection, buffer):
        return self.loop.create_future()

    def select(self, timeout):
        return []

    def _stop_serving(self, listener):
        pass

    def close(self):
        pass


def serve(error, *, mended):
    """Fail one accept, then bring a client. Return whether it got in and the port is still open."""
    ours, theirs = socket.socketpair()
    proactor, arrived = Proactor([error, (ours, ("192.0.2.7", 4000))]), []

    class Greeter(asyncio.Protocol):
        def connection_made(self, transport):
            arrived.append(transport)

    async def run():
        listener = socket.create_server(("127.0.0.1", 0))
        async with await loop.create_server(Greeter, sock=listener):
            for _ in range(10):
                await asyncio.sleep(0)
            listening = listener.fileno() != -1
            for transport in arrived:
                transport.close()
        await asyncio.sleep(0)
        assert proactor.accepting.done(), "Stopping must end the wait for the next client"
        return bool(arrived), listening

    with ours, theirs, closing(BaseProactorEventLoop(proactor)) as loop:
        if mended:
            survive_resets(loop)
        return loop.run_until_complete(run())


@pytest.mark.parametrize("error", [windows_error(64), ConnectionResetError()])
def test_a_client_that_resets_while_it_is_accepted_does_not_close_the_port(error, caplog):
    assert serve(error, mended=True) == (True, True)
    assert not caplog.records


def test_a_fault_of_the_port_itself_is_reported_and_not_retried(caplog):
    assert serve(windows_error(87), mended=True) == (False, False)
    assert "Accept failed" in caplog.text


def test_cleaning_up_after_a_reset_logs_no_traceback(caplog):
    with closing(BaseProactorEventLoop(Proactor([]))) as loop:
        survive_resets(loop)
        loop.call_exception_handler({"message": "Closing", "exception": ConnectionResetError()})
    assert not caplog.records
