#!/usr/bin/env bats

load helper

WEIGH=_ZN3lib2v15weighEi
TOTAL=_ZN3lib2v15totalIiEET_S2_

# field NAME FILTER: jq's FILTER on the record of that function.
field() {
  jq -c --arg name "$1" "select(.function == \$name) | $2"
}

@test "front-end bitcode gives what the loader will see" {
  front_end "$DATA/match/old.cpp" -o a.bc
  symbols a.bc >records
  field $TOTAL '[.linkage, .module, (.file | sub(".*/"; "")), .line]' <records | prints '["linkonce_odr","a.bc","old.cpp",11]'
  field main .guid <records | prints '"15822663052811949562"'
  field $TOTAL '.locations[] | select(.calls) | [.offset, .calls[].function]' <records | prints "[3,\"$WEIGH\"]"
  field $TOTAL '[.locations[] | select(.offset == 2) | .discriminator // 0]' <records | prints '[0,1,2]'
  field $TOTAL '.blocks | map(.loop) | any' <records | prints true
}

@test "text, bitcode and archives give the same records" {
  front_end "$DATA/match/old.cpp" -o a.bc
  llvm-dis a.bc
  llvm-ar rc full.a a.bc
  llvm-ar rc --thin thin.a a.bc
  for input in a.ll full.a thin.a; do
    symbols "$input" | jq -c 'del(.module)' | cmp - <(symbols <a.bc | jq -c 'del(.module)')
  done
}

@test "Apple's bitcode is found in a directory, and its objects are refused by name" {
  mkdir build
  echo 'int f() { return 1; }' >a.cpp
  front_end --target=arm64-apple-macos a.cpp -o build/a.bc
  symbols build | jq -r .function | prints _Z1fv
  compile --target=arm64-apple-macos -c a.cpp
  fails 1 'found a Mach-O file; of linked programs only ELF is read, so give its bitcode' symbols a.o
}

@test "a trap is no sign of optimization" {
  front_end -ftrapv "$DATA/match/old.cpp" -o a.bc
  symbols a.bc | field $TOTAL '[.optimized, .checksum != null, ([.locations[].discriminator] | max > 0)]' |
    prints '[null,true,true]'
}

@test "inlining by rustc's front end is no sign of optimization" {
  cat >a.ll <<'END'
declare i1 @more()
define void @outer() !dbg !3 {
  br label %loop, !dbg !DILocation(line: 2, scope: !3)
loop:
  %again = call i1 @more(), !dbg !DILocation(line: 8, scope: !4, inlinedAt: !DILocation(line: 3, scope: !3))
  br i1 %again, label %loop, label %end, !dbg !DILocation(line: 2, scope: !3)
end:
  ret void
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "a.rs", directory: "/")
!3 = distinct !DISubprogram(name: "outer", file: !2, line: 1, unit: !1, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "inner", file: !2, line: 7, unit: !1, spFlags: DISPFlagDefinition)
END
  local shape='[.optimized, (.locations[] | "\(.offset).\(.discriminator // 0)")]'
  symbols a.ll | field outer "$shape" | prints '[null,"1.0","1.1","2.0"]'
  symbols a.ll | field inner "$shape" | prints '[true,"1.0"]'
  opt -passes='add-discriminators,tailcallelim' a.ll | symbols | field outer "$shape" | prints '[true,"1.0","1.1","2.0"]'
}

@test "a coroutine has the parts that it will be split into" {
  cat >a.cpp <<'END'
#include <coroutine>
struct Task {
  struct promise_type {
    Task get_return_object();
    std::suspend_always initial_suspend(), final_suspend() noexcept;
    void return_void(), unhandled_exception();
  };
};
Task run() { co_return; }
END
  front_end -std=c++20 a.cpp -o - | symbols | jq -r .function >known
  compile -std=c++20 -c a.cpp
  llvm-nm --just-symbol-name a.o | grep -F _Z3runv. >parts
  run ! grep -vxFf known parts
}

@test "checksums and probe ids are those of a build with probes" {
  front_end "$DATA/match/old.cpp" -o a.bc
  compile -fpseudo-probe-for-profiling "$DATA/match/old.cpp" -o app
  compile -fpseudo-probe-for-profiling -c -flto=thin "$DATA/match/old.cpp" -o lto.o
  local probes='[.checksum, (.probes[] | select(.calls) | .id, .calls[].function)]'
  for input in app lto.o; do
    for name in $TOTAL $WEIGH main; do
      symbols "$input" | field "$name" "$probes" | cmp - <(symbols a.bc | field "$name" "$probes")
    done
  done
}

@test "optimized code gives inlined functions and base discriminators" {
  compile "$DATA/match/old.cpp" -o app
  compile -gdwarf-4 -mllvm -enable-fs-discriminator "$DATA/match/old.cpp" -o flow-sensitive
  compile -gsplit-dwarf "$DATA/match/old.cpp" -o split
  compile -c -flto "$DATA/match/old.cpp" -o lto.o
  compile -c -flto -ffat-lto-objects "$DATA/match/old.cpp" -o fat.o
  for input in app flow-sensitive split lto.o fat.o; do
    symbols "$input" >records
    field $WEIGH '[.linkage, .line, .optimized]' <records | prints '["inlined",4,true]'
    field $TOTAL '.locations[] | select(.calls) | [.offset, .calls[].function]' <records | prints "[3,\"$WEIGH\"]"
    field $TOTAL '[.locations[].discriminator // 0] | max | . > 0 and . < 4' <records | prints true
  done
}

@test "a local function's GUID is made with its file" {
  echo 'static int hidden(int n) { return n * n; } int shown(int n) { return hidden(n); }' >a.cpp
  front_end a.cpp -o a.bc
  guid=$(opt -S -passes=assign-guid a.bc | sed -nE 's/^![0-9]+ = !\{i64 (-?[0-9]+)\}/\1/p' | tail -1)
  compile a.cpp -c -flto -o lto.o
  compile a.cpp -shared -fvisibility=hidden -o a.so
  for input in a.bc lto.o a.so; do
    symbols "$input" | field _ZL6hiddeni .guid | prints "\"$(printf %u "$guid")\""
    symbols "$input" | field _Z5showni .guid | cmp - <(symbols a.bc | field _Z5showni .guid)
  done
}

@test "a local function's GUID is made with the path that the compiler was given" {
  mkdir build
  echo 'static int own(int n) { return n * n; } int main(int n, char**) { return own(n); }' >a.cpp
  for source in ./a.cpp "$PWD/a.cpp" build/../a.cpp; do
    for flag in -gdwarf-4 -gdwarf-5 "-ffile-prefix-map=$PWD=."; do
      compile "$flag" "$source" -o build/app
      front_end "$flag" "$source" -o a.bc
      symbols build/app | field _ZL3owni .guid | diff - <(symbols a.bc | field _ZL3owni .guid)
    done
  done
}

@test "an object file gives what it gives when linked" {
  local located='select(.line) | [.function, .guid, .line, .locations, .checksum, .probes]'
  for flag in -gdwarf-4 -ffunction-sections -gsplit-dwarf -fpseudo-probe-for-profiling -fno-inline; do
    compile "$flag" -c "$DATA/match/old.cpp" -o a.o
    ld -r a.o -o a.ko
    clang++ a.o -o app
    symbols app | jq -c "$located" >linked
    grep -q '"calls"' linked
    symbols a.o | jq -c "$located" | diff linked -
    symbols a.ko | jq -c "$located" | diff linked -
  done
}

@test "a line that only gives a variable a constant first value is ignored in a binary too" {
  # The directive stands for the optimizer, which can give the copies of a variable its first line.
  cat >a.cpp <<'END'
extern "C" int next(int);
extern "C" int f(int n) {
  int sum = 0;
  int step = n ^ 7;
  while (const int more = next(step))
#line 3
    sum = (sum ^ more) * 31;
#line 8
  return sum;
}
END
  clang++ -O2 -g -fPIC -shared a.cpp -o app
  symbols app | field f '[.locations[] | select(.offset == (1, 2)) | [.offset, .ignored]]' | prints '[[1,true],[2,null]]'
}

@test "functions and indirect calls of one type have one prototype" {
  write a.cpp 'extern "C" {\nint one(int n) { return n; }\nint two(int n) { return -n; }
int other(double n) { return n; }\nint use(int (*f)(int)) { return f(1); }\n}'
  front_end a.cpp -o - | symbols >all
  type=$(field one .prototype <all)
  field two .prototype <all | prints "$type"
  field use '.locations[0].prototype' <all | prints "$type"
  field other ".prototype == $type" <all | prints false
}

@test "functions that the linker folded each keep their own lines" {
  cat >a.cpp <<'END'
volatile int v;
extern "C" [[gnu::noinline]] int one(int x) {
  v = x;
  return v * 3;
}
extern "C" [[gnu::noinline]] int two(int x) {

  v = x;

  return v * 3;
}
int main(int n, char**) { return one(n) + two(n); }
END
  for linker in gold lld; do
    compile -ffunction-sections -fuse-ld="$linker" -Wl,--icf=all a.cpp -o app
    llvm-nm app | awk '$3 == "one" || $3 == "two" { print $1 }' | uniq | wc -l | prints 1
    symbols app | field one '[.locations[].offset]' | prints '[1,2]'
    symbols app | field two '[.locations[].offset]' | prints '[2,4]'
  done
}

@test "in a linked file, a name with two bodies has no place" {
  write a.cpp '[[gnu::weak]] int hook() { return 1; }\nint main() { return hook(); }'
  write b.cpp '\nint hook() { return 2; }'
  compile a.cpp b.cpp -o app
  symbols app | field _Z4hookv '[.file, .line, .locations]' | prints '[null,null,null]'
}

@test "a split LTO unit gives what a whole one does" {
  cat >a.cpp <<'END'
struct Base { virtual int get(int n); };
int Base::get(int n) { return 1; }
namespace { struct Local : Base { int get(int n) override { return 2 * n; } }; }
Base* make() { return new Local; }
END
  compile -c -flto=thin a.cpp -o whole.o
  compile -c -flto=thin -fwhole-program-vtables a.cpp -o split.o
  symbols split.o | jq -c 'del(.module, .body)' | diff - <(symbols whole.o | jq -c 'del(.module, .body)')
  llvm-dis whole.o -o whole.ll
  symbols whole.ll | jq -c 'del(.module)' | diff - <(symbols whole.o | jq -c 'del(.module)')
  fails 1 'found a split LTO unit' pin-weak split.o -o pinned.bc
}

@test "missing debug information is met with the flags to add" {
  clang++ -O2 "$DATA/match/old.cpp" -o bare
  clang++ -O2 -gline-tables-only "$DATA/match/old.cpp" -o lines
  clang++ -O2 -c -emit-llvm "$DATA/match/old.cpp" -o bare.bc
  for input in bare lines bare.bc; do
    warns -fdebug-info-for-profiling symbols "$input" | field main .function | prints '"main"'
  done
  compile -gsplit-dwarf -c "$DATA/match/old.cpp" -o split.o
  clang++ split.o -o split
  rm split.dwo
  warns 'cannot read its debug information in split.dwo' symbols split
  echo 'int f(); int g = f(); int f() { return *(volatile int*)&g; } int main() { return g; }' >global.cpp
  compile -gline-tables-only global.cpp -o global
  symbols global 2>&1 >/dev/null | cmp - /dev/null
  llvm-objcopy --only-keep-debug global global.debug
  llvm-objcopy --strip-debug --add-gnu-debuglink=global.debug global
  warns 'give the debug file' symbols global
  strip bare
  warns 'it is stripped' symbols bare
}

@test "bad input is named" {
  front_end "$DATA/match/old.cpp" -o a.bc
  head -c 900 a.bc >short.bc
  write bad.ll '\ndefine void @f() {\n  fly\n}'
  head -c 900 "$(command -v jq)" >short.elf
  fails 1 'short.bc: ' symbols short.bc
  fails 1 'bad.ll:3: bad LLVM IR' symbols bad.ll
  fails 1 'short.elf: ' symbols short.elf
  fails 1 'pipe it through ingest' symbols "$DATA/match/old.prof"
}
