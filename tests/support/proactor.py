"""asyncio's real proactor loop, as on Windows, with `select` in place of completion ports."""

import errno
import select
from asyncio.proactor_events import BaseProactorEventLoop
from contextlib import suppress

_WSAENOTCONN = 10057


class _Proactor:
    """As there, an operation moves its bytes before the loop hears that it has ended."""

    def __init__(self):
        self._waiting = {}

    def set_loop(self, loop):
        self._loop = loop

    def _start(self, sock, operation, *, writes=False):
        sock.setblocking(False)
        self._waiting[future := self._loop.create_future()] = sock, operation, writes
        self._attempt(future)
        return future

    def _attempt(self, future):
        try:
            future.set_result(self._waiting[future][1]())
        except BlockingIOError:
            pass
        except OSError as error:
            future.set_exception(error)

    def accept(self, listener):
        return self._start(listener, listener.accept)

    def connect(self, sock, address):
        sock.setblocking(True)
        sock.connect(address)
        return self._start(sock, lambda: sock)

    def recv(self, sock, size):
        return self._start(sock, lambda: sock.recv(size))

    def recv_into(self, sock, buffer):
        return self._start(sock, lambda: sock.recv_into(buffer))

    def send(self, sock, data):
        left = bytearray(data)

        def send_all():
            while left:
                del left[: sock.send(left)]
            return len(data)

        return self._start(sock, send_all, writes=True)

    def select(self, timeout):
        self._waiting = {f: work for f, work in self._waiting.items() if not f.done()}
        sockets = [], []
        for sock, _, writes in self._waiting.values():
            sockets[writes].append(sock)
        # A socket may have been closed under its operation.
        with suppress(ValueError):
            select.select(*sockets, [], timeout)
        for future in self._waiting:
            self._attempt(future)
        return []

    def _stop_serving(self, listener):
        pass

    def close(self):
        pass


class ProactorLoop(BaseProactorEventLoop):
    def __init__(self):
        super().__init__(_Proactor())
        self.call_soon(self._loop_self_reading)

    def call_exception_handler(self, context):
        if getattr(context.get("exception"), "errno", 0) == errno.ENOTCONN:
            context["exception"].winerror = _WSAENOTCONN
        super().call_exception_handler(context)
