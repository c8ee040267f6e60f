#!/usr/bin/env bats
# The counts that match estimates for code that a sample profile has never seen.

load helper

# symbols_of SOURCE: those of the front end, for functions with C names.
symbols_of() {
  write a.cpp "extern \"C\" {\n$1\n}"
  front_end a.cpp -o - | symbols
}

# repaired FUNCTION FLAG...: its record in the file "stale", repaired against the file "new".
repaired() {
  ingest stale | match --symbols new "${@:2}" | emit --format text |
    awk -F: -v name="$1" '/^[^ ]/ { is_wanted = $1 == name } is_wanted'
}

@test "an estimated copy of an old function does not inline what that function calls" {
  symbols_of 'int x;\nvoid g();
void leaf() {\n  x *= 3;\n}
void old() {\n  leaf();\n}
void f() {\n\n  g();\n  old();\n}' >new
  write stale 'f:900:100\n 1: 100 g:100\nold:500:500\n 1: 500 leaf:500\nleaf:500:500\n 1: 500'
  repaired f | prints 'f:900:100\n 2: 100 g:100\n 3: old:200\n  1: 100'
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
  repaired f | grep -A1 part | prints ' 4: part:124\n  1: 62'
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
