#!/usr/bin/env bats
# match with a source diff.

load helper

# changed: the symbols of the sources in new/, and their diff from those in old/.
changed() {
  (cd new && find . -name '*.c*' -exec clang -O2 -g -fdebug-info-for-profiling -w -c -emit-llvm -Xclang -disable-llvm-passes {} +)
  symbols new >new.symbols
  rm new/*.bc
  diff -ruN old new >changes || true
}

repair() {
  ingest stale | match --symbols new.symbols --report why --no-infer "$@" | emit --format text
}

# Nothing but the text tells these lines apart.
inserted_line() {
  mkdir old new
  write old/a.c 'volatile int x, y, z, w;\nvoid f(void) {\n  x = 1;\n  y = 2;\n  z = 3;\n}'
  write new/a.c '\nvolatile int x, y, z, w;\nvoid f(void) {\n  x = 1;\n  w = 4;\n  y = 2;\n  z = 3;\n}'
  write stale 'f:24:9\n 1: 9\n 2: 8\n 3: 7'
  changed
}

@test "unchanged lines map exactly, with any amount of context" {
  inserted_line
  repair | cmp - stale
  for context in 0 1 3 100; do
    repair --diff <(diff -r -U$context old new) | prints 'f:24:9\n 1: 9\n 3: 8\n 4: 7'
  done
  repair --diff <(sed 's/$/\r/' changes) | prints 'f:24:9\n 1: 9\n 3: 8\n 4: 7'
  repair --diff /dev/null | cmp - stale
}

@test "a repaired stream's lines do not move twice" {
  inserted_line
  ingest stale | match --symbols new.symbols --diff changes -o once
  match --symbols new.symbols --diff changes once | cmp - once
}

@test "an unchanged call that left no samples gets no estimate" {
  mkdir old new
  write old/a.c 'volatile int x;\nvoid rare(void);\nvoid f(void) {\n  if (x != 7)\n    rare();\n}'
  sed 's/  if/  x = 1;\n&/' old/a.c >new/a.c
  write stale 'f:900:100\n 1: 100'
  changed
  ingest stale | match --symbols new.symbols --diff changes | emit --format text | prints 'f:900:100\n 2: 100'
}

@test "git's diff of a renamed file fits a build with absolute paths" {
  inserted_line
  git init -q repository
  cd repository
  cp ../old/a.c .
  git add a.c
  before=$(git write-tree)
  git rm -qf a.c
  install -D ../new/a.c src/b.c -m 644
  git add src
  git diff -M --cached "$before" >changes
  grep '^rename to src/b.c' changes
  clang -O2 -g -fdebug-info-for-profiling -fdebug-compilation-dir=/elsewhere -fPIC -shared "$PWD/src/b.c" -o app
  ingest ../stale | match --symbols <(symbols app) --diff changes | emit --format text | prints 'f:24:9\n 1: 9\n 3: 8\n 4: 7'
}

@test "a function that was renamed and moved to another file is found by its text alone" {
  mkdir old new
  body='(int n) {\n  total += n * scale;\n  largest = n > largest ? n : largest;\n  seen++;\n}'
  write old/a.c "int total, scale, largest, seen;\nvoid tally$body"
  write new/a.c 'int total, scale, largest, seen;\nvoid reset(int n) {\n  total = n;\n  largest = n;\n  seen = n;\n}'
  write new/b.c "extern int total, scale, largest, seen;\n\nvoid record$body"
  write stale 'tally:27:9\n 1: 9\n 2: 9\n 3: 9'
  changed
  repair | cmp - stale
  repair --diff changes | head -1 | prints record:27:9
  jq -e '.evidence.source > .rivals[0].evidence.source' why
}

@test "of two equal functions, the one whose name replaces the old name's uses is chosen" {
  mkdir old new
  body='(int n) {\n  total += n * n;\n  seen++;\n}'
  write old/a.c "int total, seen;\nvoid tally$body"
  write new/a.c 'int total, seen;'
  write new/b.c "extern int total, seen;\nvoid count$body\nvoid record$body"
  write stale 'tally:18:9\n 1: 9\n 2: 9'
  table='void NAME(int);\nint size = 1;\nvoid (*table[])(int) = {NAME};'
  write old/c.c "${table//NAME/tally}"
  for name in count record; do
    write new/c.c "${table//NAME/$name}"
    changed
    repair --diff changes | head -1
  done | prints 'count:18:9\nrecord:18:9'
}

@test "a function that was rewritten is paired if the diff renames its definition and many uses" {
  mkdir old new
  write stale 'tally:36:9\n 1: 9 g:9\n 2: 9\n 3: 9 h:9\n 4: 9'
  # with_uses N: that many files call the function.
  with_uses() {
    write old/a.c 'int x, g(int), h(int), put(int);\nvoid tally(int n) {\n  g(n);\n  x *= n;\n  h(x);\n  x--;\n}'
    write new/a.c 'int x, g(int), h(int), put(int);\nvoid count(int n) {\n  while (n-- > 0) put(n);\n}'
    for i in $(seq "$1"); do
      write "old/use$i.c" "void tally(int); void use$i(void) { tally(1); }"
      sed s/tally/count/g "old/use$i.c" >"new/use$i.c"
    done
    changed
    repair --diff changes >/dev/null
  }
  with_uses 2
  jq -r 'select(.function == "tally").kind' why | prints unmatched
  with_uses 6
  jq -c 'select(.from == "tally") | [.to, .evidence.renamed_uses]' why | prints '["count",1]'
}

@test "a function that is called in place of a deleted one is no rename if they share no text" {
  mkdir old new
  before='volatile int x, y, u, v;\nvoid f(void);'
  write old/a.c "$before\nvoid mix(int n) {\n  x += n;\n  y ^= x;\n  x *= y;\n}"
  write new/a.c "$before"
  write new/b.c 'extern volatile int u, v;\nlong report(long code) {\n  u = code;\n  v = u;\n  return v; }'
  write old/f.c 'void mix();\nvoid f(void) {\n  mix(1);\n}'
  write new/f.c 'long report();\nvoid f(void) {\n  report(1);\n}'
  write stale 'f:9:9\n 1: 9 mix:9\nmix:27:9\n 1: 9\n 2: 9\n 3: 9'
  changed
  repair | grep -q '^report'
  repair --diff changes | grep -q '^mix'
}

@test "the new name of a function without samples is not taken for that of a deleted one" {
  mkdir old new
  body='(int n) {\n  limit = n + 1;\n  state = limit ^ n;\n}'
  rest='int total, seen, limit, state;\nvoid NAME(int);\nvoid run(void) {\n  NAME(1);\n}'
  write old/a.c "${rest//NAME/tally}\nvoid tally(int n) {\n  total += n;\n  seen++;\n}"
  write new/a.c "${rest//NAME/restart}"
  write old/b.c "extern int limit, state;\nvoid reset$body"
  write new/b.c "extern int limit, state;\nvoid restart$body"
  write stale 'run:9:9\n 1: 9 tally:9\ntally:18:9\n 1: 9\n 2: 9'
  changed
  repair | head -1 | prints restart:18:9
  repair --diff changes | head -1 | prints tally:18:9
}

@test "neither a closing brace nor a stray line makes the diff seem wrong" {
  mkdir old new
  write old/a.c 'volatile int x, y, z;\nvoid f(void) {\n  x = 1;\n}'
  write new/a.c 'volatile int x, y, z;\nvoid f(void) {\n  y = 2;\n  if (z) {\n    x = 1;\n  }\n  z = 3;\n}'
  changed
  write stale 'f:18:9\n 1: 8\n 2: 9\n 900: 1'
  repair --diff changes | head -3 | prints 'f:18:9\n 3: 8\n 6: 9'
}

@test "a block's closing brace is not taken for the function's if the diff hides the end" {
  mkdir old new
  start='volatile int x;\nvoid done(int *);\nvoid f(void) {'
  statements=$(printf '\\n  x = %d;' {1..12})
  loop='\n  while (x) {\n    __attribute__((cleanup(done))) int i = x;\n  }'
  write old/a.c "$start$statements$loop\n  x = 20;\n}"
  write new/a.c "$start\n  x = 0;$statements$loop\n  x = 21;\n}"
  write stale 'f:909:9\n 1: 9\n 15: 900 done:900'
  changed
  repair --diff changes | prints 'f:909:9\n 2: 9\n 16: 900 done:900'
}

@test "a function that was there before is not the new name of one that was removed" {
  mkdir old new
  write old/a.c 'void g(void);\nvoid fail(void) {\n  g();\n}\nvoid check(void) {\n  g();\n}\nvoid run(void) {\n  check();\n}'
  write new/a.c 'void g(void);\nvoid fail(void) {\n  g();\n}\nvoid run(void) {\n  fail();\n}'
  write stale 'run:9:9\n 1: 9 check:9\ncheck:8:9\n 1: 8 g:8'
  changed
  repair >/dev/null
  jq -r .to why | prints fail
  repair --diff changes >/dev/null
  jq -r .kind why | prints unmatched
}

@test "the samples of a function that became a wrapper follow its body into the helper" {
  mkdir old new
  body='{\n  x = n;\n  if (g(n))\n    h(x);\n  y = x;\n  z = y;\n}'
  head='volatile int x, y, z;\nint g(int), h(int);'
  write old/a.c "$head\nvoid f(int n) $body"
  write new/a.c "$head\nvoid f_in(int n, int m) $body\nvoid f(int n) {\n  f_in(n, 0);\n}"
  write stale 'f:38:9\n 1: 9\n 2: 9 g:9\n 3: 2 h:2\n 4: 9\n 5: 9'
  changed
  expected='f:38:9\n 1: f_in:38\n  1: 9\n  2: 9 g:9\n  3: 2 h:2\n  4: 9\n  5: 9'
  repair | prints "$expected"
  repair --diff changes | prints "$expected"
  ingest stale | match --symbols new.symbols --fail-below 100 -o /dev/null

  # A helper with other code does not get them.
  write new/a.c "$head\nint i(int), j(int);\nvoid f_in(int n, int m) {\n  while (i(n))\n    j(m);\n  j(n);\n}
void f(int n) {\n  f_in(n, 0);\n}\nvoid other() {\n  h(g(1));\n}"
  changed
  repair >plain
  repair --diff changes >guided
  run -1 grep f_in plain guided
}

@test "a diff that the profile contradicts is not followed" {
  mkdir old new
  write old/a.c 'void g(void), h(void);\nvoid f(void) {\n  g();\n  h();\n}'
  write new/a.c 'void g(void), h(void);\nvoid f(void) {\n  /* New. */\n  g();\n  h();\n}'
  write stale 'f:17:9\n 2: 9 g:9\n 3: 8 h:8'
  changed
  repair --diff changes | cmp - stale
}

@test "a diff of other files, a cut one and a wrong file are explained" {
  inserted_line
  ingest stale >old.jsonl
  warns 'fits no source file' match --symbols new.symbols old.jsonl --diff <(sed 's/a\.c/other.c/' changes) >/dev/null
  head -n -2 changes >short
  fails 1 'short:10: expected the rest of the hunk' match --symbols new.symbols old.jsonl --diff short
  fails 1 'stale: expected a unified diff' match --symbols new.symbols old.jsonl --diff stale
}

@test "an unchanged line without samples gets no estimate" {
  mkdir old new
  write old/a.c 'volatile int x, y, w;\nvoid f(void) {\n  if (x)\n    y += x;\n  x = 1;\n}'
  sed 's/^  x = 1;/  if (w)\n    w += 4;\n&/' old/a.c >new/a.c
  write stale 'f:1800:900\n 1: 900\n 3: 900'
  changed
  ingest stale | match --symbols new.symbols --diff changes |
    jq -c '[.lines[] | select(.estimated) | .offset]' | prints '[4]'
}

@test "an unchanged call gets an estimate if the #if around it is gone" {
  mkdir old new
  write old/a.c 'volatile int x;\nvoid trace(void) {\n  x *= 3;\n}\nvoid f(void) {\n  x = 1;\n#if VERBOSE\n  trace();\n#endif\n}'
  sed 's/^#.*//' old/a.c >new/a.c
  write stale 'f:900:100\n 1: 100'
  changed
  ingest stale | match --symbols new.symbols --diff changes | emit --format text | grep -c '^ 3: trace:' | prints 1
}

@test "an unchanged closing brace gets an estimate for the destructor of a new variable" {
  mkdir old new
  code='volatile int x;\nstruct Guard {\n  ~Guard() { x *= 3; }\n};\nvoid g() {\n  Guard guard;\n}\nvoid f() {\n  x = 1;'
  write old/a.cpp "$code\n}"
  write new/a.cpp "$code\n  Guard guard; x = 2;\n}"
  write stale '_Z1fv:900:100\n 1: 100\n_Z1gv:900:100\n 2: _ZN5GuardD2Ev:900\n  0: 100'
  changed
  ingest stale | match --symbols new.symbols --diff changes | emit --format text | grep -c '^ 3: _ZN5GuardD2Ev:' | prints 1
}

# callbacks TYPE: `fast`, which takes that type, replaces `slow` in a table.
callbacks() {
  mkdir old new
  code='int slow(int n) { return n * 3; }\nint use(int (*f)(int), int n) {\n  return f(n);\n}\nint direct(int n) {\n  return slow(n);\n}'
  write old/a.c "$code\nvoid *table[] = {\n  slow,\n};"
  write new/a.c "$code\nint fast($1 n) { return n; }\nvoid *table[] = {\n  fast,\n};"
  write stale 'use:900:90\n 1: 90 slow:90\ndirect:60:6\n 1: 6 slow:6'
  changed
}

@test "a function that replaces another in a table takes over most of its indirect calls" {
  callbacks int
  ingest stale | match --symbols new.symbols --diff changes | emit --format text |
    prints 'use:900:90\n 1: 90 fast:60 slow:30\ndirect:60:6\n 1: 6 slow:6'
  repair --diff changes | cmp - stale
}

@test "guessed calls are marked, and the mark is never taken for a function" {
  callbacks int
  ingest stale | match --symbols new.symbols --diff changes >once
  jq -c '[.lines[].estimated_calls]' once | prints '[60]\n[null]'
  match --symbols new.symbols --diff changes once | cmp - once
  match --symbols new.symbols --no-infer --report report once | jq -c '[.lines[].estimated_calls]' | prints '[60]\n[null]'
  run -1 grep estimated report
  merge once | jq -c '[.lines[].estimated_calls]' | prints '[null]\n[null]'
}

@test "a function of another type takes over no calls" {
  callbacks double
  ingest stale | match --symbols new.symbols --diff changes | emit --format text | cmp - stale
}

@test "a call that a macro now makes through a pointer gets the only new function of its type" {
  mkdir old new
  user='void *make(void) {\n  return get(8);\n}'
  write old/a.c "void *malloc(long);\nvoid *get(long n) {\n  return malloc(n);\n}\n$user"
  write new/a.c "void *realloc(void *, long);\nvoid *resize(void *p, long n) {\n  return realloc(p, n);\n}
void *(*hook)(void *, long) = resize;\n#define get(n) hook(0, n)\n$user"
  write stale 'make:900:90\n 1: get:900\n  1: 90'
  changed
  targets() {
    ingest stale | match --symbols new.symbols --diff changes --min-confidence 1 | emit --format text | grep -c ' resize:90$'
  }
  targets | prints 1
  ingest stale | match --symbols new.symbols --diff changes --min-confidence 1 |
    jq -c '.lines[] | select(.targets) | .estimated_calls' | prints 90
  # A location with several direct callees still gets the target once.
  jq -c '(.locations[]? | select(.indirect)).calls = [{function: "a"}, {function: "b"}]' new.symbols >several
  mv several new.symbols
  targets | prints 1
  write new/b.c 'void *other(void *p, long n) { return p; }\nvoid *spare = other;'
  changed
  run -1 targets
}

@test "a count that lost its discriminator does not displace the others on an unchanged line" {
  mkdir old new
  write old/a.c 'volatile int x, y;\n#define STEP do { if (x) y = 1; else y = 2; if (y) x = 3; } while (0)
void f(void) {\n  x = 0;\n  STEP;\n}'
  sed 's/  x = 0;/&\n  y = 0;/' old/a.c >new/a.c
  write stale 'f:900:90\n 1: 90\n 2: 90\n 2.1: 90\n 2.2: 60\n 2.3: 30\n 2.4: 90'
  changed
  jq -c 'del(.locations[]? | select(.offset == 3 and .discriminator == null))' new.symbols >fewer
  mv fewer new.symbols
  repair --diff changes | grep '^ 3' | prints ' 3: 90\n 3.1: 90\n 3.2: 60\n 3.3: 30\n 3.4: 90'
}

@test "the counts of a line that was split go to its parts, and back if they are joined" {
  mkdir old new
  write joined 'volatile int x, first, second;\nvoid f(void) {\n  if (x) first = second + 1;\n  if (x > 1) second = first * 2;\n}'
  write split 'volatile int x, first, second;\nvoid f(void) {\n  if (x)\n    first = second + 1;\n  if (x > 1)\n    second = first * 2;\n}'
  write joined.prof 'f:900:90\n 1: 90\n 1.1: 5\n 2: 90\n 2.1: 70'
  write split.prof 'f:900:90\n 1: 90\n 2: 5\n 3: 90\n 4: 70'
  reformat() {
    cp "$1" old/a.c
    cp "$2" new/a.c
    cp "$1.prof" stale
    changed
    repair --diff changes | cmp - "$2.prof"
  }
  reformat joined split
  reformat split joined
  sed -i 's/x > 1/x >= 1/' split
  reformat joined split
}

@test "of two equal old lines, the one that the diff keeps is followed" {
  mkdir old new
  write old/a.c 'volatile int x, y, z;\nvoid f(void) {\n  z = 1;\n  x++;\n  x++;\n  y = 2;\n}'
  sed 4d old/a.c >new/a.c
  write stale 'f:900:90\n 1: 90\n 2: 20\n 3: 30\n 4: 90'
  changed
  hunk() {
    printf -- '--- old/a.c\n+++ new/a.c\n@@ -3,4 +3,3 @@\n   z = 1;\n%s  x++;\n%s  x++;\n   y = 2;\n' "$@"
  }
  repair --diff <(hunk - ' ') | grep '^ 2' | prints ' 2: 30'
  repair --diff <(hunk ' ' -) | grep '^ 2' | prints ' 2: 20'
}

@test "of many files of one name, a source file is the one in its directory" {
  inserted_line
  for directory in d{1..40}; do
    sed -E "s,^(---|\+\+\+) (old|new)/,&$directory/,; s/void f/void other/" changes
  done >others
  jq -c '.file = "/build/d7/sub/a.c"' new.symbols >moved
  mv moved new.symbols
  for root in . sub d7/sub checkout/d7/sub; do
    repair --diff <(cat others; sed -E "s,^(---|\+\+\+) (old|new)/,&$root/," changes) |
      prints 'f:24:9\n 1: 9\n 3: 8\n 4: 7'
  done
}
