"""Write `stale` and `new`: the profile of a random program, and the symbols of an edited version."""

import json
import random
import sys

draw = random.Random(int(sys.argv[1]))
FUNCTIONS = 150


def name(function: int, version: int) -> str:
    """A third of the names stay. The others get another namespace, and some another base name."""
    space = "v1" if function % 3 == 0 else f"v{version}"
    base = f"f{function % 20}" if version == 1 or function % 6 != 1 else f"g{function}"
    return f"_ZN2{space}4C{function % 7:03}I4T{function:03}E{len(base)}{base}Ev"


with open("stale", "w") as stale, open("new", "w") as new:
    for function in range(FUNCTIONS):
        callees = [draw.randrange(FUNCTIONS) for _ in range(draw.randint(1, 4))]
        stale.write(f"{name(function, 1)}:{100 + function}:9\n")
        for line, callee in enumerate(callees, 1):
            stale.write(f" {line}: 9 {name(callee, 1)}:9\n")
        # An inline function has a record in each module, and the copies can differ.
        shift = draw.randint(0, 3)
        for copy in range(draw.randint(1, 2)):
            sites = [{"offset": line + shift, "shape": draw.randint(1, 9), "calls": [{"function": name(callee, 2)}]}
                     for line, callee in enumerate(callees, 1)]
            print(json.dumps({"kind": "symbol", "function": name(function, 2), "line": 10 * function + 1,
                              "file": "../" * copy + "a.h", "locations": sites}), file=new)
