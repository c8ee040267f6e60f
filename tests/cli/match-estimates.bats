#!/usr/bin/env bats
# The counts that match estimates for code that a sample profile has never seen.

load helper

# repaired FUNCTION FLAG...: its record in the file "stale", repaired against the file "new".
repaired() {
  ingest stale | match --symbols new "${@:2}" | emit --format text |
    awk -F: -v name="$1" '/^[^ ]/ { is_wanted = $1 == name } is_wanted'
}

@test "a new call of a function that was kept out of line gets a count, and no copy of it" {
  symbols_of 'int x;\nvoid g();
void leaf() {\n  x *= 3;\n}
void old() {\n  leaf();\n}
void f() {\n\n  g();\n  old();\n}' >new
  write stale 'f:900:100\n 1: 100 g:100\nold:500:500\n 1: 500 leaf:500\nleaf:500:500\n 1: 500'
  repaired f | prints 'f:900:100\n 2: 100 g:100\n 3: 100'
}

@test "a large new helper gets a count for its call, and a small one is inlined" {
  symbols_of "int x;\nvoid g();
void small() {\n  x *= 3;\n}
void large() {$(printf '\\n  x *= 3;%.0s' {1..30})\n}
void f() {\n\n  g();\n  small();\n  large();\n}" >new
  write stale 'f:900:100\n 1: 100 g:100'
  repaired f | prints 'f:900:100\n 2: 100 g:100\n 4: 100\n 3: small:376\n  1: 70'
}

@test "the total of an estimated inlinee is a sum of lines if those of the profile are" {
  symbols_of 'int x;\nvoid g();\nvoid small() {\n  x *= 3;\n}\nvoid f() {\n\n  g();\n  small();\n}' >new
  write stale 'f:200:100\n 0: 100\n 1: 100 g:100'
  repaired f | grep small | prints ' 3: small:140'
  write stale 'f:2000:100\n 0: 100\n 1: 100 g:100'
  repaired f | grep small | prints ' 3: small:420'
}

@test "the loop of a new helper runs five times, and its body nearly as often as its test" {
  symbols_of 'bool more();\nvoid g(), step();
void drain() {\n  while (more())\n    step();\n}
void f() {\n\n  g();\n  drain();\n}' >new
  write stale 'f:90000:1000\n 1: 1000 g:1000\n 65530: 9000'
  repaired f | grep -A3 drain | grep '^  ' | prints '  1.1: 3500\n  2: 3395'
}

@test "a branch that was inserted is taken to be rare" {
  symbols_of 'int x;\nvoid g(), special();
void f() {\n  if (x == 7)\n    special();\n  g();\n}' >new
  write stale 'f:9000:1000\n 1: 1000 g:1000'
  repaired f | grep '^ 2' | prints ' 2: 6'
}

@test "an inserted branch is less rare if it may do the work of lines that are gone" {
  symbols_of 'int x;\nvoid g(), special();
void f() {\n  if (x == 7)\n    special();\n  g();\n}' >new
  write stale 'f:9000:1000\n 1: 1000 g:1000\n 8: 700\n 9: 700'
  repaired f | grep '^ 2' | prints ' 2: 69'
}

@test "a new case of an interpreter's switch gets a share of what all old cases ran" {
  symbols_of 'int next();\nvoid a(), b(), c(), d(), added();
void f() {\n  for (;;) {\n    switch (next()) {
case 0: added(); break;\ncase 1: a(); break;\ncase 2: b(); break;\ncase 3: c(); break;
case 4: d(); break;\ndefault: return;\n}}}' >new
  write stale 'f:90000:1\n 0: 1\n 3: 1000 a:1000\n 4: 1000 b:1000\n 5: 1000 c:1000\n 6: 1000 d:1000'
  repaired f | grep '^ [23]' | prints ' 2: 4000\n 3: 559'
}

@test "the count of a jump, which clang does not read, does not make a call hot" {
  symbols_of 'int x;\nvoid g(), h();\nvoid trap() {\n  x *= 3;\n}
void f() {\n  h();\n  g();\n  while (x) {\n    if (x == 7) {\n      trap();\n      break;\n    }\n    x--;\n  }\n}' >new
  write stale 'f:90000:1000\n 1: 1000 g:1000\n 2: 1000\n 3: 1000\n 5: 900\n 7: 1000'
  repaired f | grep -E '^ [56]' | prints ' 6: 900\n 5: trap:44'
}

@test "a hot inlinee whose call is gone does not move to a nearer call in a cold block" {
  symbols_of 'int x;\nvoid g(), h();\nvoid size() {\n  x *= 3;\n}\nvoid hash() {\n  x *= 5;\n}
void f() {\n  size();\n  g();\n  h();\n  hash();\n  if (x) {\n    size();\n  }\n}' >new
  write stale 'f:9000:100\n 2: 100 g:100\n 3: 100 h:100\n 5: 100\n 6: 0\n 4: hash:200\n  1: 100\n  2: size:100\n   1: 100'
  repaired f --no-infer | grep size | prints ' 1: size:100'
}

@test "a hot inlinee follows its loop into a new helper that is called once" {
  symbols_of 'int x;\nvoid g();\nvoid step() {\n  x *= 3;\n}
void all() {\n  for (int i = 0; i < x; ++i)\n    step();\n}
void f() {\n  g();\n  all();\n}' >new
  write stale 'f:9000:1\n 1: 1 g:1\n 5: step:900\n  1: 900'
  repaired f --no-infer | prints 'f:9000:1\n 1: 1 g:1\n 2: all:900\n  2: step:900\n   1: 900'
}

@test "a deleted line does not make an inserted branch always taken" {
  symbols_of 'int x, y;\nvoid g(), h();
void f() {\n  g();\n  if (x) {\n    y *= 3;\n  }\n  h();\n}' >new
  write stale 'f:9000:100\n 1: 100 g:100\n 2: 100\n 3: 100\n 4: 100 h:100'
  repaired f --no-infer | prints 'f:9000:100\n 1: 100 g:100\n 2: 100\n 5: 100 h:100'
  # A count that differs from those around it is that of an old branch.
  write stale 'f:9000:100\n 1: 100 g:100\n 2: 100\n 3: 40\n 4: 100 h:100'
  repaired f --no-infer | grep '^ 3' | prints ' 3: 40'
}

@test "a branch that was always taken keeps its count if many lines moved with it" {
  symbols_of 'int v, w, x, y, z;\nvoid g(), h();
void f() {\n  h();\n  g();\n  v *= 3;\n  w *= 5;\n  if (x) {\n    y *= 7;\n    z *= 9;\n  }\n}' >new
  write stale 'f:9000:100\n 1: 100 g:100\n 2: 100\n 3: 100\n 4: 100\n 5: 100\n 6: 100'
  repaired f --no-infer | tail -n 2 | prints ' 6: 100\n 7: 100'
}

@test "a branch that was always taken keeps its count if the gaps around it are the same" {
  symbols_of 'int x, y;\nvoid g(), h();
void f() {\n  h();\n  g();\n\n  if (x)\n\n\n    y *= 7;\n}' >new
  write stale 'f:9000:100\n 1: 100 g:100\n 3: 100\n 6: 100'
  repaired f --no-infer | prints 'f:9000:100\n 2: 100 g:100\n 4: 100\n 7: 100'
}

@test "a line that ran many times for each entry is not put outside the loops" {
  symbols_of 'int x, y, n;\nvoid g(), h();
void f() {\n  h();\n  g();\n  if (n)\n    y *= 5;\n  while (n--)\n    x *= 3;\n}' >new
  write stale 'f:9000:100\n 1: 100 g:100\n 3: 800'
  repaired f --no-infer | prints 'f:9000:100\n 2: 100 g:100'
  write stale 'f:9000:100\n 1: 100 g:100\n 3: 80'
  repaired f --no-infer | prints 'f:9000:100\n 2: 100 g:100\n 4: 80'
}

@test "an inlinee that began with a loop is entered as often as it is called" {
  symbols_of 'int x;\nvoid step() {\n\n\n  x *= 3;\n}\nvoid f() {\n  step();\n}' >new
  write stale 'f:9000:100\n 1: 100\n 1: step:8000\n  1: 800'
  repaired f | grep '^  3' | prints '  3: 100'
}

@test "no branch is taken to be rare in a function that has none of its counts left" {
  symbols_of 'int x;\nvoid special();\nvoid f() {\n\n\n  if (x == 7)\n    special();\n}' >new
  write stale 'f:9000:1000\n 0: 1000\n 1: 9000'
  repaired f | grep '^ 4' | prints ' 4: 350'
}

@test "an inlinee whose successor is called through a pointer becomes the target of that call" {
  symbols_of 'int x;\nvoid release() {\n  x *= 3;\n}\nvoid (*hook)() = release;\nvoid f() {\n  hook();\n}' >new
  write renames 'drop release'
  write stale 'f:900:90\n 1: drop:900\n  1: 90'
  repaired f --renames renames | prints 'f:900:90\n 1: 90 release:90\n 1: release:900\n  1: 90'
  # With a count on its line, the old call may have been a promoted one.
  write stale 'f:900:90\n 1: 90\n 1: drop:800\n  1: 90'
  repaired f --renames renames | prints 'f:900:90\n 1: 90\n 1: release:800\n  1: 90'
}

@test "a new loop runs as often as the old lines in it" {
  symbols_of 'bool more(), ok();\nvoid g(), h();
void f() {\n  h();\n  do {\n    if (ok())\n      g();\n  } while (more());\n}' >new
  write stale 'f:9000:100\n 1: 100 h:100\n 2: 100 g:100'
  repaired f | grep '^ 3' | prints ' 3: 100'
}

@test "a new helper is as hot as the call that moved into it" {
  symbols_of 'int x;\nvoid g(), h();
void part() {\n  g();\n}
void f() {\n  x++;\n  h();\n  if (x)\n    part();\n}' >new
  write stale 'f:9000:100\n 1: 100 h:100\n 65529: 90 g:90'
  repaired f | grep -A1 part | prints ' 4: part:1762\n  1: 62'
}

@test "a helper far from a lost call has not taken it over" {
  symbols_of 'int x;\nvoid g(), a(), b(), c(), d(), e(), h();
void part() {\n  g();\n}
void f() {\n  a();\n  b();\n  c();\n  d();\n  e();\n  h();\n  if (x == 7)\n    part();\n}' >new
  write stale 'f:9000:1000\n 1: 1000 a:1000\n 2: 1000 b:1000\n 3: 1000 c:1000\n 4: 1000 d:1000\n 5: 1000 e:1000
 6: 1000 h:1000\n 20: 900 g:900'
  repaired f | grep part | prints ' 8: part:1260'
  write stale 'f:9000:1000\n 1: 900 g:900\n 2: 1000 a:1000\n 3: 1000 b:1000\n 4: 1000 c:1000\n 5: 1000 d:1000
 6: 1000 e:1000\n 7: 1000 h:1000'
  repaired f | grep part | prints ' 8: part:96'
}

@test "a line that only the old symbols have is not taken to be cold" {
  body='  h();\n  if (x)\n    g(1);\n  else\n    g(2);\n}'
  symbols_of "int x;\nvoid g(int), h(), first();\nvoid f() {\n$body" >old
  symbols_of "int x;\nvoid g(int), h(), first();\nvoid f() {\n  first();\n$body" >new
  # The optimizer merged the calls of g onto line 0.
  write stale 'f:9000:100\n 1: 100 h:100\n 65532: 100 g:100'
  repaired f >without
  repaired f --old-symbols old | cmp - without
  grep -E '^ [46]:' without | prints ' 4: 62\n 6: 37'
}

@test "a rewritten function of the same base name is paired if it is called in the old one's place" {
  write new '{"kind":"symbol","function":"f","locations":[{"offset":1,"calls":[{"function":"_Z5parsec"}]}]}
{"kind":"symbol","function":"_Z5parsec","locations":[{"offset":90,"calls":[{"function":"other"}]}]}'
  write stale 'f:9:1\n 1: 1 _ZN1a1b5parseEPi:1\n_ZN1a1b5parseEPi:9:1\n 1: 1 g:1\n 2: 1\n 3: 1'
  repaired f | prints 'f:9:1\n 1: 1 _Z5parsec:1'
}

# A function that is too large to become an inlinee, and has one branch.
LARGE="void large() {\n  g();\n  if (x == 7) {$(printf '\\n    x *= 3;%.0s' {1..30})\n  }\n}"

@test "a large new function that a profiled block calls gets an estimated record" {
  symbols_of "int x;\nvoid g();\n$LARGE\nvoid f() {\n\n  g();\n  large();\n}" >new
  write stale 'f:900:100\n 1: 100 g:100'
  repaired large | sed -n '1s/:.*:/ /p; 2,4p' | prints 'large 100\n 1: 100\n 2: 100\n 3: 35'
  ingest stale | match --symbols new | jq 'select(.function == "large") | all(.lines[]; .estimated == .count)' | prints true
  repaired large --no-infer | wc -l | prints 0
}

@test "a large new function gets a record if a new helper always calls it" {
  symbols_of "int x;\nvoid g();\n$LARGE
void wrapper() {\n  large();\n}
void f() {\n\n  g();\n  wrapper();\n}" >new
  write stale 'f:900:100\n 1: 100 g:100'
  repaired large | sed -n 2p | prints ' 1: 70'
}

@test "a function that only a guessed branch calls gets no record, since it may never have run" {
  symbols_of "int x;\nvoid g();\n$LARGE\nvoid f() {\n  if (x == 1)\n    large();\n  g();\n}" >new
  write stale 'f:9000:1000\n 1: 1000 g:1000'
  repaired f | grep '^ 2' | prints ' 2: 6'
  repaired large | wc -l | prints 0
}

@test "an inserted loop repeats only as often as its test outruns its entry" {
  symbols_of 'bool more();\nvoid g(), h(), step();
void f() {\n  h();\n  while (more())\n    step();\n  g();\n}' >new
  write stale 'f:9000:100\n 1: 100 h:100\n 2: 100 g:100'
  repaired f | grep -E '^ [23]' | prints ' 2.1: 150\n 3: 50'
}

@test "a rewritten test of a loop does not outrun the body that the profile has" {
  symbols_of 'int n, x;\nvoid g(), h();
void f() {\n  h();\n  g();\n  if (x) return;\n  while (n--) {\n\n\n\n    h();\n  }\n}' >new
  write stale 'f:9000:100\n 1: 100 g:100\n 2: 100\n 9: 3 h:3'
  repaired f | grep -E '^ [48]' | prints ' 4.1: 3\n 8: 3 h:3'
}

@test "merged calls are not given to a site in a block that never ran" {
  symbols_of 'int x;\nvoid g(int), h(), first(), never();
void f() {\n  first();\n  h();\n  if (x == 1) {\n    never();\n    g(1);\n  }\n  g(2);\n}' >new
  write stale 'f:9000:3\n 1: 3 h:3\n 2: 3\n 3: 0 never:0\n 65532: 30 g:30'
  repaired f | grep -E '^ [57]:' | prints ' 7: 30'
}

@test "many new lines in an optimized function get a small count, and a few get none" {
  # estimates LINES: those for a function that has gained this many lines between two calls.
  estimates() {
    jq -nc --argjson n "$1" '{kind: "symbol", function: "f", line: 10, optimized: true,
      locations: ([{offset: 1, calls: [{function: "g"}]}, {offset: (range($n + 1) + 2)}, {offset: ($n + 3), calls: [{function: "h"}]}])}' >new
    ingest stale | match --symbols new | jq -c '[.lines[] | select(.estimated) | .count] | [length, unique]'
  }
  write stale 'f:9000:2000\n 1: 2000 g:2000\n 2: 0\n 3: 2000 h:2000'
  estimates 40 | prints '[40,[10]]'
  estimates 10 | prints '[0,[]]'
  # A profile without any zero may have left out the lines that never ran.
  sed -i 's/2: 0/2: 1/' stale
  estimates 40 | prints '[0,[]]'
}
