"""Write a small sample profile in GCC's AutoFDO format to standard output.

usage: gcc_profile.py [VERSION] [bytes] [alias] [nameless]

VERSION is a number, or by default the one that create_gcov writes unless told otherwise. `bytes`
measures strings in bytes whatever the version, `alias` repeats the function, and `nameless` gives
its inlinee the empty name.
"""

import struct
import sys

NAMES = [b"", b"outer", b"inner", b"target"]
SUMMARY, NAME_TABLE, FUNCTIONS, MODULES, INDIRECT_CALL = 0xA8000000, 0xAA000000, 0xAC000000, 0xAE000000, 7
NUMBERED = [int(word) for word in sys.argv[1:] if word.isdigit()]
VERSION = NUMBERED[0] if NUMBERED else 1


def words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}I", *values)


def counts(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}Q", *values)


def string(text: bytes) -> bytes:
    if VERSION >= 2 or "bytes" in sys.argv:
        return words(len(text) + 1) + text + b"\0"
    size = len(text) // 4 + 1
    return words(size) + text.ljust(4 * size, b"\0")


def from_version_3(part: bytes) -> bytes:
    return part if VERSION >= 3 else b""


function = (
    counts(3) + from_version_3(counts(99)) + words(1, 1, 1)  # outer: head, one line, one inlinee
    + words(1 << 16 | 2, 1) + counts(20) + words(INDIRECT_CALL) + counts(3, 15)
    + words(4 << 16, 0 if "nameless" in sys.argv else 2, 1, 0) + words(2 << 16, 0) + counts(7))  # inner
copies = 2 if "alias" in sys.argv else 1

sys.stdout.buffer.write(
    b"adcg" + (words(VERSION) if NUMBERED else b"*704") + words(0)
    + from_version_3(words(SUMMARY) + counts(27, 20, 3, 2, 1, 1) + words(990000) + counts(7, 2))
    + words(NAME_TABLE, 0) + from_version_3(words(1) + string(b"a.c"))
    + words(len(NAMES)) + b"".join(string(name) + from_version_3(words(0)) for name in NAMES)
    + words(FUNCTIONS, 0, copies) + function * copies
    + words(MODULES, 0, 0))
