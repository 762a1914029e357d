"""A table's keys, and the Lua scripts that change them.

Lua does not roll back, so each script checks everything before its first write.
"""

from functools import lru_cache
from hashlib import sha1
from typing import NamedTuple

from vttbridge.library_internals import key_slot

FORMAT = 2
"""Format 1 is the same without compressed entries."""
FORMAT_KEY = b"vttbridge:format"
TABLE_PREFIX = b"vttbridge:{table:"
LOG_SUFFIX = b"}:log"
META_SUFFIX = b"}:meta"
STAGE_SECONDS = 60


class Keys(NamedTuple):
    """A table always has both keys: while a slot moves, a cluster refuses a partial set."""

    log: bytes
    """A stream. An entry's id is its seq."""
    meta: bytes
    """A hash: the head, the secret, the snapshot, and each command's seq."""
    slot: int


@lru_cache(maxsize=1 << 15)
def keys_of(table: str) -> Keys:
    start = TABLE_PREFIX + table.encode()
    return Keys(start + LOG_SUFFIX, start + META_SUFFIX, key_slot(start + LOG_SUFFIX))


def setting_key(name: str) -> bytes:
    return b"vttbridge:setting:" + name.encode()


# Every script that tells watchers ends its arguments with: channel, sender, and whether the
# sender is subscribed. A table that only the sender watches costs no message at all.
_NOTIFY = """
local function notify(data)
  local channel, sender, own = unpack(ARGV, #ARGV - 2)
  local watching = redis.pcall('PUBSUB', '%s', channel)[2]
  if not watching or watching > tonumber(own) then
    redis.pcall('%s', channel, sender .. data)
  end
end
"""
NOTIFY = _NOTIFY % ("NUMSUB", "PUBLISH")
NOTIFY_SHARD = _NOTIFY % ("SHARDNUMSUB", "SPUBLISH")

_COMMIT = """
local after_seq, after_id, seq, id, command, data = unpack(ARGV)
local field = 'command:' .. command
local head = redis.call('HMGET', KEYS[2], 'seq', 'id', field)
if head[1] ~= after_seq or head[2] ~= after_id or head[3] or seq - after_seq ~= 1 then
  return 0
end
redis.call('XADD', KEYS[1], seq .. '-0', 'id', id, 'command', command, 'data', data)
redis.call('HSET', KEYS[2], 'seq', seq, 'id', id, field, seq)
notify('')
return 1
"""


@lru_cache(maxsize=256)
def commit_script(notify: str, epoch: str) -> tuple[bytes, bytes]:
    """The commit script of one epoch, and its SHA-1.

    The epoch is part of the text, and a node is only ever given its own epoch's script. So a
    commit from before a restart meets NOSCRIPT, whatever other processes have loaded since.
    """
    text = f"-- epoch {epoch}{notify}{_COMMIT}".encode()
    return text, sha1(text, usedforsecurity=False).hexdigest().encode()


# The staged keys expire, so a process that dies half way leaves nothing behind.
BEGIN_STAGE = f"""
redis.call('XADD', KEYS[1], 'MAXLEN', 0, '0-1', '', '')
redis.call('HSET', KEYS[2], 'seq', 0, 'id', '', 'secret', ARGV[1])
redis.call('EXPIRE', KEYS[1], {STAGE_SECONDS})
redis.call('EXPIRE', KEYS[2], {STAGE_SECONDS})
"""

_STAGE_IS_WHOLE = """
local staged = ARGV[1]
if redis.call('HGET', KEYS[2], 'seq') ~= staged or redis.call('EXISTS', KEYS[1]) == 0
    or redis.call('XLEN', KEYS[1]) ~= tonumber(staged) then
  return redis.error_reply('ERR part of the log being written has expired or was lost')
end
"""

STAGE = f"""{_STAGE_IS_WHOLE}
for i = 2, #ARGV, 4 do
  local seq, id, command, data = unpack(ARGV, i, i + 3)
  if redis.call('HSETNX', KEYS[2], 'command:' .. command, seq) == 0 then return 0 end
  redis.call('XADD', KEYS[1], seq .. '-0', 'id', id, 'command', command, 'data', data)
end
redis.call('HSET', KEYS[2], 'seq', ARGV[#ARGV - 3], 'id', ARGV[#ARGV - 2])
redis.call('EXPIRE', KEYS[1], {STAGE_SECONDS})
redis.call('EXPIRE', KEYS[2], {STAGE_SECONDS})
return 1
"""

FINISH_STAGE = f"""{_STAGE_IS_WHOLE}
if ARGV[2] ~= 'any' then
  local head = redis.call('HMGET', KEYS[4], 'seq', 'id')
  if ARGV[2] ~= (head[1] and head[1] .. ' ' .. head[2] or 'none') then return 0 end
end
redis.call('UNLINK', KEYS[3], KEYS[4])
for i = 1, 2 do
  redis.call('RENAME', KEYS[i], KEYS[i + 2])
  redis.call('PERSIST', KEYS[i + 2])
end
notify('')
return 1
"""

DELETE = """
if redis.call('UNLINK', KEYS[1], KEYS[2]) == 0 then return 0 end
notify('')
return 1
"""

SIGNAL = "notify('!' .. ARGV[1])"

FIND = """
local seq = redis.call('HGET', KEYS[2], 'command:' .. ARGV[1])
return seq and redis.call('XRANGE', KEYS[1], seq, seq)[1]
"""

SAVE_SNAPSHOT = """
local seq, id, data = unpack(ARGV)
local entry = redis.call('XRANGE', KEYS[1], seq, seq)[1]
if entry and entry[2][2] == id then
  redis.call('HSET', KEYS[2], 'snapshot:seq', seq, 'snapshot:id', id, 'snapshot', data)
end
"""

# Settings are small, and the host of a full Redis needs them in order to sign in and make room.
SWAP_SETTING = """#!lua flags=allow-oom
if redis.call('GET', KEYS[1]) ~= (ARGV[2] or false) then return 0 end
redis.call('SET', KEYS[1], ARGV[1])
return 1
"""
