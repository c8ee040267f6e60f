"""Write a seeded MemProf profile and a module with one call of new for each of its sites.

usage: random_sites.py SEED PROFILE MODULE

Few callers and few sizes, so that stacks share prefixes, end early and repeat, and sizes tie.
"""

import random
import sys

SITES = 150
draw = random.Random(int(sys.argv[1]))
profile = ["---", "HeapProfileRecords:"]
module = ['target triple = "x86_64-unknown-linux-gnu"', "declare ptr @_Znwm(i64)",
          "!llvm.module.flags = !{!0}", "!llvm.dbg.cu = !{!1}",
          '!0 = !{i32 2, !"Debug Info Version", i32 3}',
          "!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2)",
          '!2 = !DIFile(filename: "a.cpp", directory: "")']

for site in range(SITES):
    name, scope = f"site{site}", 3 + site
    module += [f"define ptr @{name}() !dbg !{scope} {{",
               f"  %p = call ptr @_Znwm(i64 8) builtin, !dbg !DILocation(line: 2, column: 5, scope: !{scope})",
               "  ret ptr %p", "}",
               f'!{scope} = distinct !DISubprogram(name: "{name}", linkageName: "{name}", line: 1,'
               " unit: !1, file: !2, spFlags: DISPFlagDefinition)"]
    profile += [f"  - GUID: {name}", "    AllocSites:"]
    for _ in range(draw.randint(1, 14)):
        frames = [(name, 5)] + [(f"caller{draw.randrange(3)}", 3) for _ in range(draw.randint(0, 4))]
        profile.append("      - Callstack:")
        profile += [f"          - {{ Function: {function}, LineOffset: 1, Column: {column}, IsInlineFrame: false }}"
                    for function, column in frames]
        lifetime, density = draw.choice([(300_000, 0), (300_000, 4), (10, 900), (1, 5_000_000)])
        size = draw.choice([0, 100, 100, 400, draw.randrange(10_000), 2**58])
        profile.append(f"        MemInfoBlock: {{ AllocCount: 1, TotalSize: {size}, TotalLifetime: {lifetime},"
                       f" TotalLifetimeAccessDensity: {density} }}")

for path, lines in (sys.argv[2], profile), (sys.argv[3], module):
    with open(path, "w", encoding="utf-8") as file:
        print(*lines, sep="\n", file=file)
