"""Give a command each prefix of a file, and check that it fails well or reads a valid prefix.

usage: cut_at_every_byte.py FILE binary|lines|records|counts|any COMMAND...

The command gets the file's name last. A failure must have status 1 and name the file. A success
must give the whole file's result, or:
  binary   never anything else
  records  the first lines of that result
  lines    what the environment's ORACLE, a shell command on $1, makes of the same prefix
  counts   some of that result's records, with counts that are no higher
  any      anything, for a format in which a cut number is another number
"""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

whole, rule, command = Path(sys.argv[1]).read_bytes(), sys.argv[2], sys.argv[3:]


def run(arguments):
    return subprocess.run([*arguments, "stump"], capture_output=True, timeout=60, check=False)


def counts_in(output):
    records = [json.loads(line) for line in output.splitlines()]
    return Counter({json.dumps({**record, "count": 0}): record["count"] for record in records})


def is_valid(output):
    if rule == "counts":
        return counts_in(output) <= counts_in(expected)
    if rule == "records":
        return expected.startswith(output)
    if rule == "lines":
        return output == run(["bash", "-c", os.environ["ORACLE"], "-"]).stdout
    return rule == "any"


Path("stump").write_bytes(whole)
expected = run(command).stdout
assert expected, "the whole file gives nothing"
refused = 0
for size in range(1, len(whole)):
    Path("stump").write_bytes(whole[:size])
    done = run(command)
    if done.returncode == 0:
        assert done.stdout == expected or is_valid(done.stdout), f"{size} bytes give {done.stdout!r}"
    else:
        assert done.returncode == 1 and b": stump" in done.stderr, f"{size} bytes: {done}"
        refused += 1
assert refused > 0
