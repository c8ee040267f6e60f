#!/usr/bin/env bats
# How match pairs functions whose names have nothing in common.

load helper

# renames FLAG...: the pairs for the file "stale" against the file "new".
renames() {
  ingest stale | match --symbols new --report why -o /dev/null "$@"
  jq -r 'select(.kind == "rename") | "\(.from) \(.to)"' why
}

@test "a callback is paired with the one uncalled function of its type" {
  body='{\n  x *= n;\n  x ^= 5;\n\n  return x;\n}'
  symbols_of "int x;\nint scale(int n) $body\nint other(long n) $body
int use(int (*f)(int)) {\n  return f(1);\n}" >new
  write stale 'use:90:9\n 1: 9 weigh:9\nweigh:27:9\n 1: 9\n 2: 9\n 4: 9'
  renames | prints 'weigh scale'
  jq .evidence.prototype why | prints 1
  # The symbols of a release without prototypes are still read.
  jq -c 'del(.. | .prototype?)' new >untyped
  mv untyped new
  renames | wc -l | prints 0
}

@test "a function that no call leads to is found by its layout" {
  start='(int n) {\n  x *= n;\n\n  x ^= 5;\n  x += n;\n\n\n'
  end='  x /= n;\n  x *= x;\n\n  x ^= n;\n  return x;\n}'
  symbols_of "int x;\nint weigh_item$start$end\nint weigh_list$start\n$end" >new
  write stale "weigh:63:9$(printf '\\n %s: 9' 1 3 4 7 8 10 11)"
  renames | prints 'weigh weigh_item'
  jq .evidence.layout why | prints 1
}

@test "a function is paired with its old wrapper, which has taken over its body" {
  body='(int n) {\n  g(n);\n  x *= n;\n  h(x);\n}'
  rest='int x;\nvoid g(int), h(int);'
  symbols_of "$rest\nvoid work$body\nvoid front(int n) {\n  work(n);\n}\nvoid f() {\n  work(1);\n}" >old
  symbols_of "$rest\nvoid front$body\nvoid f() {\n  front(1);\n}" >new
  write stale 'f:9:9\n 1: 9 work:9\nwork:27:9\n 1: 9 g:9\n 2: 9\n 3: 9 h:9'
  renames --old-symbols old | prints 'work front'
}

@test "a function whose calls moved into a new helper is paired, and not the helper" {
  rest='int x;\nvoid g(int), h(int);'
  symbols_of "$rest\nvoid part(int n) {\n  g(n);\n  x *= n;\n  h(x);\n}
void outer(int n) {\n  x += n;\n  part(n);\n}\nvoid f() {\n  outer(1);\n}" >new
  write stale 'f:9:9\n 1: 9 work:9\nwork:36:9\n 1: 9\n 2: 9 g:9\n 3: 9\n 4: 9 h:9'
  renames | prints 'work outer'
  jq -c '.evidence | [.callees, .kept_callees]' why | prints '[0,1]'
}

@test "the calls of a wrapper that is now bypassed count as those of its caller" {
  symbols_of 'int x;\nvoid g(int);\nvoid step(int n) {\n  x += n;\n  g(n);\n}\nvoid f() {\n  step(1);\n}' >new
  write stale 'f:9:9\n 1: 9 work:9\nwork:18:9\n 1: 9\n 2: wrapper:9\n  1: 9 g:9'
  renames | prints 'work step'
  jq -c '.evidence // empty | [.callees, .kept_callees]' why | prints '[0,1]'
}

@test "of two equal functions, the one that kept its place in the file is chosen" {
  body='(int n) {\n  g(n);\n  x *= n;\n}'
  gap=$(printf '\\n%.0s' {1..40})
  symbols_of "int x;\nvoid g(int);${gap}void kept() {\n  x++;\n}\nvoid near$body${gap}void far$body" >new
  # The offsets of line 0 say that kept started on line 36, and work on line 39 or 82.
  for offset in 65497 65454; do
    write stale "kept:18:9\n 1: 9\n 65500: 9\nwork:27:9\n 1: 9 g:9\n 2: 9\n $offset: 9"
    renames
  done | prints 'work near\nwork far'
}

@test "two functions that were merged into a new one both become it" {
  symbols_of 'int x;\nvoid g(int);\nvoid both(int n) {\n  x += n;\n  g(n);\n}
void a() {\n  both(1);\n}\nvoid b() {\n  both(2);\n}' >new
  write stale 'a:9:9\n 1: 9 one:9\nb:5:5\n 1: 5 two:5\none:18:9\n 1: 9\n 2: 9 g:9\ntwo:10:5\n 1: 5\n 2: 5 g:5'
  renames | prints 'one both\ntwo both'
  ingest stale | match --symbols new | emit --format text | head -3 | prints 'both:28:14\n 1: 14\n 2: 14 g:14'
}

@test "callbacks that were deleted are not merged into the one that was renamed" {
  symbols_of 'int x;\nint scale(int n) {\n  x *= n;\n  x ^= 5;\n\n  return x;\n}
int use(int (*f)(int)) {\n  return f(1);\n}' >new
  write stale 'use:99:99\n 1: 99 weigh:9 gone:90\nweigh:27:9\n 1: 9\n 2: 9\n 4: 9\ngone:90:90\n 1: 90'
  renames | prints 'weigh scale'
}

@test "functions whose direct calls now go through one pointer are merged into its target" {
  symbols_of 'int x;\nvoid change(int n) {\n  x += n;\n}\nvoid (*hook)(int) = change;
void a() {\n  hook(1);\n}\nvoid b() {\n  hook(-1);\n}' >new
  write stale 'a:9:9\n 1: 9 up:9\nb:5:5\n 1: 5 down:5\nup:9:9\n 1: 9\ndown:5:5\n 1: 5'
  renames | prints 'up change\ndown change'
}

@test "a function of the C library is not the new name of one that was removed" {
  symbols_of 'int strlen(const char *);\nint f(const char *s) {\n  return strlen(s);\n}' >new
  write stale 'f:9:9\n 1: 9 utf8_strlen:9\nutf8_strlen:18:9\n 1: 9\n 2: 9'
  renames | wc -l | prints 0
}

@test "a function is split evenly if its calls were merged and now lead to two copies" {
  body='(int n) {\n  g(n);\n  x *= n;\n\n  h(x);\n}'
  symbols_of "int x;\nvoid g(int), h(int);\nvoid run_a$body\nvoid run_b$body
void a() {\n  run_a(1);\n}\nvoid b() {\n  run_b(2);\n}\nvoid f(int n) {\n  if (n)\n    a();\n  else\n    b();\n}" >new
  write stale 'f:16:8\n 1: 8\n 65510: 8 run:8\nrun:24:8\n 1: 8 g:8\n 2: 8\n 4: 8 h:8'
  renames | prints 'run run_a\nrun run_b'
  ingest stale | match --symbols new --no-infer | emit --format text | grep '^run' | prints 'run_a:12:4\nrun_b:12:4'
}

# copied BODY: a profile of "insert" under two callers, of which one now calls a function with BODY.
copied() {
  symbols_of "int x;\nvoid g(int), h(int);\nvoid insert$original\nvoid insert_fast$1
void slow() {\n  insert(1);\n}\nvoid fast() {\n  insert_fast(2);\n}" >new
  write stale 'slow:10:10\n 1: 10 insert:10\nfast:30:30\n 1: 30 insert:30
insert:200:40\n 1: 40 g:40\n 2: 40\n 4: 40\n 5: 40 h:40\n 6: 40'
}
original='(int n) {\n  g(n);\n  x *= n;\n\n  x ^= 5;\n  h(x);\n}'

@test "a function that keeps its name shares its samples with a copy that has taken over a caller" {
  copied "$original"
  renames | prints 'insert insert\ninsert insert_fast'
  ingest stale | match --symbols new | emit --format text >repaired
  grep '^insert' repaired | prints 'insert_fast:150:30\ninsert:50:10'
  ingest stale | match --symbols new --renames why | emit --format text | cmp - repaired
  renames --renames <(echo '!insert') | wc -l | prints 0
}

@test "a copy that has only taken over an inlinee leaves the original its own record" {
  copied "$original"
  body=' 1: 40 g:40\n 2: 40\n 4: 40\n 5: 40 h:40\n 6: 40'
  write stale "fast:200:40\n 1: insert:200\n ${body//\\n/\\n }\ninsert:200:40\n$body"
  ingest stale | match --symbols new | emit --format text | grep insert |
    prints ' 1: insert_fast:200\ninsert:200:40'
}

@test "a function that optimized code calls in place of a pointer is no copy of its other target" {
  copied "$original"
  jq -c 'if .function == "fast" then .locations[0].indirect = true else . end' new >optimized
  mv optimized new
  renames | wc -l | prints 0
}

@test "a wrapper or another function that has taken over a caller is no copy" {
  copied '(int n) {\n  g(n);\n  x *= n;\n\n  insert(x);\n  h(x);\n}'
  renames | wc -l | prints 0
  copied '(int n) {\n  x += n;\n}'
  renames | wc -l | prints 0
}

@test "two copies that each have a call site of the old function do not hold each other back" {
  body='(int n) {\n  x *= n;\n  return x;\n}'
  symbols_of "int x;\nint left$body\nint right$body\nvoid a() {\n  left(1);\n}\nvoid b() {\n  right(2);\n}" >new
  write stale 'a:6:6\n 1: 6 run:6\nb:2:2\n 1: 2 run:2\nrun:16:8\n 1: 8\n 2: 8'
  renames | prints 'run left\nrun right'
  ingest stale | match --symbols new --no-infer | emit --format text | grep '^[lr]' | prints 'left:12:6\nright:4:2'
}

@test "the calls on line 0 are shared by the successors that the caller calls" {
  symbols_of 'void run_a(int), run_b(int);\nvoid f(int n) {\n  if (n)\n    run_a(1);\n  else\n    run_b(2);\n}' >new
  write stale 'f:16:8\n 1: 8\n 65510: 8 run:8\nrun:8:8\n 1: 8'
  write pairs 'run run_a\nrun run_b'
  ingest stale | match --symbols new --renames pairs | emit --format text | grep '^run' | prints 'run_a:4:4\nrun_b:4:4'
}

@test "a rewritten function is split among twins that divide its callers" {
  body='(int n) {\n  x -= n;\n\n  x *= n;\n  x ^= 5;\n  x /= n;\n}'
  callers=
  for caller in a:8 b:8 c:16 d:16; do
    callers+="\nvoid ${caller%:*}() {\n  copy_${caller#*:}(1);\n}"
  done
  symbols_of "int x;\nvoid copy_8$body\nvoid copy_16$body$callers" >new
  write stale "$(printf '%s:9:9\\n 1: 9 move:9\\n' a b c d)move:108:36\n 1: 36\n 2: 36\n 3: 36"
  renames | sort | prints 'move copy_16\nmove copy_8'
  jq .evidence.callers why | prints '1\n1'
}

@test "a call counts if it is still between the same two calls, although another has its line" {
  symbols_of 'int x;\nvoid g(int), h(int), open(), close();\nvoid trace() {}
void step(int n) {\n  g(n);\n  x *= n;\n  h(x);\n}
void f() {\n  open();\n  trace();\n  step(1);\n  x++;\n  close();\n}
void e() {\n  open();\n  trace();\n  close();\n  step(1);\n}' >new
  work='work:27:9\n 1: 9 g:9\n 2: 9\n 3: 9 h:9'
  for caller in f e; do
    write stale "$caller:27:9\n 1: 9 open:9\n 2: 9 work:9\n 3: 9 close:9\n$work"
    renames
    jq -c '.evidence // empty | [.call_sites, .nearby_calls]' why
  done | prints 'work step\n[0,1]\nwork step\n[0,0]'
}

@test "a caller is followed into the new helper that has its body" {
  symbols_of 'int x;\nvoid g(int), h(int);\nvoid equal(int n) {\n  x ^= n;\n}
void find_n(int n, int length) {\n  g(n);\n  x *= length;\n  equal(n);\n  x -= n;\n  h(x);\n}
void find(int n) {\n  find_n(n, 1);\n}' >new
  write stale 'find:45:9\n 1: 9 g:9\n 2: 9\n 3: 9 same:9\n 4: 9\n 5: 9 h:9\nsame:9:9\n 1: 9'
  renames | prints 'same equal'
  jq '.evidence.call_sites // empty' why | prints 1
}

@test "twins that one function calls keep their own samples" {
  body='(int n) {\n  x -= n;\n\n  x *= n;\n  x ^= 5;\n  x /= n;\n}'
  symbols_of "int x;\nvoid second$body\nvoid first$body\nvoid f() {\n  second(1);\n\n  first(2);\n}" >new
  write stale 'f:16:9\n 1: 9 one:9\n 3: 7 two:7\none:36:9\n 1: 9\n 3: 9\n 4: 9\n 5: 9\ntwo:28:7\n 1: 7\n 3: 7\n 4: 7\n 5: 7'
  renames | prints 'one second\ntwo first'
}
