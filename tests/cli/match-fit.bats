#!/usr/bin/env bats
# The fit that match prints, against what clang applies.

load helper

repair() {
  ingest "$1" | match --symbols new "${@:2}" | emit --format text
}

# applied PROFILE: the samples that clang applies to a.cpp.
applied() {
  compile -c a.cpp -fprofile-sample-use="$1" -Rpass-analysis=sample-profile 2>&1 | awk '/Applied/ { sum += $4 } END { print sum }'
}

@test "the fit is the share of the samples that clang applies" {
  write a.cpp 'int g(int);\nint f(int n) {\n  while (g(n)) {\n    if (g(1) > 9)\n      break;\n    n += g(2);\n  }\n  return n;\n}'
  front_end a.cpp -o - | symbols >new
  # A mere branch, line 0 and a function without a definition hold 30 of the 100 samples.
  write fresh '_Z1fi:90:1\n 1.1: 30\n 2: 20\n 3: 10\n 4: 15\n 6: 5\n 65534: 10\n_Z1gi:10:1\n 1: 10'
  warns '70.0% do now' repair fresh --no-infer >new.prof
  applied new.prof | prints 70
}

@test "a coroutine gets the samples of its parts, and the versions of a function do not fit" {
  cat >a.cpp <<'END'
#include <coroutine>
struct T { struct promise_type { T get_return_object(); std::suspend_always initial_suspend(), final_suspend() noexcept; void unhandled_exception(); }; };
int work(int);
T co(int n) {
  for (;;) { work(n); co_await std::suspend_always{}; }
}
__attribute__((target_clones("avx2", "default"))) int mv(int n) {
  return work(n) + 1;
}
END
  front_end -std=c++20 a.cpp -o - | symbols >new
  write stale '_Z2coi.resume:777:50\n 1.2: 777 _Z4worki:777\n_Z2mvi.avx2.0:223:9\n 1: 223 _Z4worki:223'
  warns '77.7% do now' repair stale --no-infer >new.prof
  compile -std=c++20 -c a.cpp -fprofile-sample-use=new.prof -Rpass-analysis=sample-profile 2>remarks
  grep 'a.cpp:5:.*Applied 777' remarks
  run ! grep 'Applied 223' remarks
}

@test "samples that clang cannot reach do not fit" {
  write a.cpp 'void x(); static void helper() {\n\n  x();\n}\nvoid a() { helper(); }'
  write b.cpp 'void x(); static void helper() {\n\n\n  x();\n}\nextern "C" void b() {\n#pragma omp parallel\n  helper();\n}'
  front_end -fopenmp a.cpp b.cpp
  symbols a.bc b.bc >new
  write stale '_ZL6helperv:75:9\n 1: 50\n 2: 25\nb.omp_outlined:25:1\n 0: 25'
  warns '25.0% do now' repair stale >/dev/null
}

@test "the prologue that a binary lists does not fit, since the loader never sees it" {
  write a.cpp 'int g(int);\nint f(int n) {\n  return g(n) + n;\n}'
  compile -c a.cpp
  symbols a.o >new
  jq -e '.locations[0] == {offset: 0, ignored: true}' new
  write fresh '_Z1fi:100:40\n 0: 40\n 1: 60 _Z1gi:60'
  warns '60.0% do now, as estimated from optimized code' repair fresh | cmp - fresh
  sed -i 's/ {$/\n{/' a.cpp
  compile -c a.cpp
  symbols a.o >new
  write fresh '_Z1fi:100:40\n 1: 40\n 2: 60 _Z1gi:60'
  warns '60.0% do now' repair fresh | cmp - fresh
}

@test "a line with nothing but a call that the profile inlines does not fit" {
  write a.cpp 'int x;\nvoid g();\nstatic bool set() {\n  return x > 9;\n}\nvoid f() {\n  if (set())\n    g();\n  x = 1;\n}'
  write fresh '_Z1fv:100:30\n 1: 30\n 2: 10 _Z1gv:10\n 3: 30\n 1: _ZL3setv:30\n  1: 30'
  applied fresh | prints 70
  front_end a.cpp -o - | symbols >new
  warns '70.0% do now' repair fresh --no-infer >/dev/null
  compile -c a.cpp
  symbols a.o >new
  warns '70.0% do now' repair fresh --no-infer >/dev/null
  write outlined '_Z1fv:70:30\n 1: 30 _ZL3setv:30\n 2: 10 _Z1gv:10\n 3: 30\n_ZL3setv:30:30\n 1: 30'
  applied outlined | prints 100
  front_end a.cpp -o - | symbols >new
  warns '100.0% do now' repair outlined --no-infer >/dev/null
}

@test "an inlinee on line 0 does not fit, although the binary has it there too" {
  cat >a.cpp <<'END'
int g(int);
static int twice(int n) {
  return g(n) + g(n + 1);
}
int f(int n) {
  return twice(n) * 3;
}
END
  compile -c a.cpp
  symbols a.o | jq -c '(select(.function == "_Z1fi").locations) |= . + map(select(.offset == 1) | .offset = 65531)' >new
  write fresh '_Z1fi:100:30\n 1: 30\n 65531: _ZL5twicei:70\n  1: 70 _Z1gi:70'
  applied fresh | prints 30
  warns '30.0% do now' repair fresh --no-infer >/dev/null
}

@test "the instructions of a binary show which lines have only a branch or an intrinsic" {
  cat >a.c <<'END'
void g(int);
void f(int *p, int n) {
  __builtin_prefetch(p);
  const int size = __builtin_abs(n);
  const _Bool is_big = size > 7;
  if (is_big)
    g(n);
  g(size + 1);
}
END
  ignored() {
    symbols "$1" | jq -c 'select(.function == "f") | [.locations[] | select(.ignored) | .offset]'
  }
  clang -O2 -g -c -emit-llvm -Xclang -disable-llvm-passes a.c
  ignored a.bc | prints '[1,2,4]'
  clang -O2 -g --target=x86_64-linux -c a.c
  ignored a.o | prints '[0,1,2,4]'
  clang --target=x86_64-linux -nostdlib -fuse-ld=lld -shared a.o -o app
  ignored app | prints '[0,1,2,4]'
  llvm-objcopy --only-keep-debug app app.debug
  ignored app.debug | prints '[0]'
  # Here the comparison goes to the line of the branch.
  clang -O2 -g --target=aarch64-linux -c a.c
  ignored a.o | prints '[0,1]'
}

@test "the line of an operand that was hoisted out of a loop is still read" {
  cat >a.c <<'END'
int f(const int *p, int a, int b) {
  for (int i = 0;; i += p[2 * i]) {
    if (p[i] ==
            a * b &&
        p[i + 1] == a)
      return i;
  }
}
END
  ignored() {
    symbols "$1" | jq -c '[.locations[] | select(.offset == 3) | .ignored]'
  }
  flags=(-O2 -g -fdebug-info-for-profiling --target=x86_64-linux -c a.c)
  clang "${flags[@]}" -emit-llvm -Xclang -disable-llvm-passes
  ignored a.bc | prints '[null,true]'
  clang "${flags[@]}"
  ignored a.o | prints '[null,true]'
}
