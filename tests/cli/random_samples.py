"""Print a seeded text sample profile.

usage: random_samples.py SEED nested|contexts

There are few names and locations, so that functions recur, and calls meet their contexts.
"""

import random
import sys

draw = random.Random(int(sys.argv[1]))


def name():
    return f"f{draw.randrange(12)}"


def location():
    return f"{draw.randint(1, 3)}{draw.choice(['', '', '.1', '.257', '.70000', '.3000000', '.90000000'])}"


def print_lines(indent, scale):
    for _ in range(draw.randint(0, 4)):
        targets = [f" {callee}:{draw.randrange(scale)}" for callee in sorted({name(), name()})]
        print(f"{' ' * indent}{location()}: {draw.randrange(scale)}", *targets[:draw.randint(0, 2)], sep="")


def print_body(indent):
    print_lines(indent, 1000)
    for _ in range(draw.randint(0, 3) if indent < 4 else 0):
        print(f"{' ' * indent}{location()}: {name()}:{draw.randrange(3000)}")
        print_body(indent + 1)


def print_context(callers, function):
    scale = draw.choice([5, 5, 10**8])
    print(f"[{callers}{function}]:{draw.randrange(3 * scale)}:{draw.randrange(scale)}")
    for offset in 1, 2, 3:
        print(f" {offset}: {draw.randrange(scale)} f{offset}:{draw.randrange(scale)}")
    for offset in draw.sample([1, 2, 3], draw.randint(0, 3) if callers.count("@") < 3 else 0):
        print_context(f"{callers}{function}:{offset} @ ", draw.choice([f"f{offset}", name()]))


for number in range(12):
    if sys.argv[2] == "contexts":
        print_context(draw.choice(["", "", "unseen:1 @ "]), f"f{number}")
    else:
        print(f"f{number}:{draw.randrange(20000)}:{draw.randrange(99)}")
        print_body(1)
