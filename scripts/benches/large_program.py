"""Make up the raw profiles, in version 10, of a program too large to build for a benchmark."""

import hashlib
import random
import struct
import zlib
from array import array
from pathlib import Path

MAGIC = 0xFF6C70726F667281
IR_LEVEL = 1 << 56
RECORD = struct.Struct("<QQqQQQI3H2xI")
NAMES_PER_MODULE = 200


def uleb(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + uleb(number >> 7)


def names_section(names: list[bytes]) -> bytes:
    chunks = []
    for start in range(0, len(names), NAMES_PER_MODULE):
        joined = b"\1".join(names[start:start + NAMES_PER_MODULE])
        compressed = zlib.compress(joined)
        chunks.append(uleb(len(joined)) + uleb(len(compressed)) + compressed)
    return b"".join(chunks)


def write_runs(directory: Path, functions: int, runs: int) -> None:
    """Each run reaches a twentieth of the counters. No function has value sites."""
    chance = random.Random(1)
    names = [b"_ZN7project9module%03d14Class%09d10method%04dERKNSt3__16vectorIiEE"
             % (i // NAMES_PER_MODULE % 1000, chance.randrange(10**9), i % 10_000)
             for i in range(functions)]
    records = bytearray()
    counters = 0
    for name in names:
        count = 1 + int(chance.expovariate(1 / 5))
        guid = int.from_bytes(hashlib.md5(name).digest()[:8], "little")
        records += RECORD.pack(guid, chance.getrandbits(60), 8 * counters - len(records),
                               0, 0, 0, count, 0, 0, 0, 0)
        counters += count
    section = names_section(names)
    header = struct.pack("<16Q", MAGIC, IR_LEVEL | 10, 0, functions, 0, counters, 0, 0, 0,
                         len(section), 0, 0, 0, 0, 0, 2)

    partial = directory.with_suffix(".partial")
    partial.mkdir(exist_ok=True)
    for run in range(runs):
        counts = array("Q", bytes(8 * counters))
        for index in chance.sample(range(counters), counters // 20):
            counts[index] = int(chance.paretovariate(0.7)) % 2**40
        (partial / f"{run}.profraw").write_bytes(
            header + records + counts.tobytes() + section + bytes(-len(section) % 8))
    partial.rename(directory)
