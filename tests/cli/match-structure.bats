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

@test "a function is paired with its old wrapper, which has taken over its body" {
  body='(int n) {\n  g(n);\n  x *= n;\n  h(x);\n}'
  rest='int x;\nvoid g(int), h(int);'
  symbols_of "$rest\nvoid work$body\nvoid front(int n) {\n  work(n);\n}\nvoid f() {\n  work(1);\n}" >old
  symbols_of "$rest\nvoid front$body\nvoid f() {\n  front(1);\n}" >new
  write stale 'f:9:9\n 1: 9 work:9\nwork:27:9\n 1: 9 g:9\n 2: 9\n 3: 9 h:9'
  renames --old-symbols old | prints 'work front'
}
