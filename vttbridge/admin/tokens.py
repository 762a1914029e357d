"""Making tokens and join requests, and the hashes that are kept in their place."""

import hashlib
import hmac
import secrets
import time

JOIN_SECONDS = 300


def new_token(table: str) -> str:
    """A token names its table, so that any process can find it."""
    return f"{table}.{secrets.token_hex(20)}"


def new_code(table: str) -> str:
    return f"{table}.{secrets.token_hex(8)}"


def table_of(token: str) -> str:
    return token.partition(".")[0]


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _signature(secret: bytes, claim: str, account: str) -> str:
    return hmac.digest(secret, f"join {claim} {account}".encode(), "sha256").hex()[:32]


def join_request(secret: bytes, token_hash: str, account: str) -> str:
    """Signed for the account that asked, so that any process can check it."""
    claim = f"{token_hash}.{int(time.time()) + JOIN_SECONDS}"
    return f"{claim}.{_signature(secret, claim, account)}"


def hash_in_request(secret: bytes, request: str, account: str) -> str:
    """The token hash of a live request that `account` made, and otherwise nothing."""
    claim, _, given = request.rpartition(".")
    if not hmac.compare_digest(given.encode(), _signature(secret, claim, account).encode()):
        return ""
    token_hash, _, expires = claim.partition(".")
    return token_hash if time.time() < int(expires) else ""
