"""What a client raises."""

from vttbridge.protocol.messages import Refused


class ClientError(Exception):
    """`code` is for programs, and the message for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class RefusedError(ClientError):
    """The server said no, and nothing happened."""

    def __init__(self, refused: Refused) -> None:
        super().__init__(refused.code, refused.message)
        self.waivable, self.quote = refused.waivable, refused.quote
        self.suggestions = refused.suggestions or []


class ClosedError(ClientError):
    """The client has stopped for good. A command that was waiting may have happened."""
