"""Write a small sample profile in GCC's AutoFDO format to standard output."""

import struct
import sys

NAMES = [b"outer", b"inner", b"target"]
NAME_TABLE, FUNCTIONS, INDIRECT_CALL = 0xAA000000, 0xAC000000, 7


def words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}I", *values)


def counts(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}Q", *values)


def string(text: bytes) -> bytes:
    size = len(text) // 4 + 1
    return words(size) + text.ljust(4 * size, b"\0")


sys.stdout.buffer.write(
    b"adcg*704" + words(0)
    + words(NAME_TABLE, 0, len(NAMES)) + b"".join(map(string, NAMES))
    + words(FUNCTIONS, 0, 1) + counts(3) + words(0, 1, 1)  # outer: head, one line, one inlinee
    + words(1 << 16 | 2, 1) + counts(20) + words(INDIRECT_CALL) + counts(2, 15)
    + words(4 << 16, 1, 1, 0) + words(2 << 16, 0) + counts(7))  # inner, at offset 4
