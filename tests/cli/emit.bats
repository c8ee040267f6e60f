#!/usr/bin/env bats

load helper

@test "extbinary has llvm-profdata's bytes" {
  echo _Z4coldv >symbols
  for option in --extbinary-write-vtable-type-prof --use-md5 --compress-all-sections --split-layout \
    --gen-partial-profile --prof-sym-list=symbols; do
    profdata "$option" "$DATA/sample/lines.prof" -o expected
    ingest "$DATA/sample/lines.prof" | emit --format extbinary "$option" | cmp - expected
  done
}

@test "flags and the symbol list travel on the stream" {
  echo _Z4coldv >symbols
  profdata --gen-partial-profile --profile-isfs --prof-sym-list=symbols "$DATA/sample/lines.prof" -o in
  ingest in | jq -cS . | sort | emit --format extbinary | cmp - in
}

@test "llvm-profdata 14, 19 and 22 read what we write" {
  for name in lines probes contexts; do
    ingest "$DATA/sample/$name.prof" | emit --format extbinary --compress-all-sections -o out
    for tool in llvm-profdata-14 llvm-profdata-19 llvm-profdata; do
      "$tool" merge --sample --text out | cmp - "$DATA/sample/$name.prof"
    done
  done
}

@test "clang 14 and 22 apply what we write" {
  for option in --allow-empty --use-md5 --compress-all-sections --split-layout; do
    ingest "$DATA/fleet" | emit --format extbinary "$option" -o app.afdo
    for compiler in clang-14 clang; do
      "$compiler" -O2 -g -fprofile-sample-use=app.afdo -Rpass-analysis=sample-profile \
        -c "$DATA/demo/app.cpp" 2>&1 | grep 'app.cpp:9:.*Applied 22400 samples'
    done
  done
}

@test "no records need --allow-empty" {
  fails 1 '--allow-empty' emit --format extbinary -o out </dev/null
  [ ! -e out ]
  emit --format extbinary --allow-empty -o out </dev/null
  llvm-profdata show --sample out
}

@test "a cut stream is refused" {
  ingest "$DATA/sample/lines.prof" | head -c -2 >short
  fails 1 'short:3: expected the rest of a record' emit --format text short
}

@test "a native file is sent to ingest" {
  fails 1 'found a text sample profile; pipe it through ingest' emit --format text "$DATA/sample/lines.prof"
}

@test "--format is required and checked" {
  fails 2 'expected --format' emit
  fails 2 "found 'yaml'" emit --format yaml
}

@test "text refuses inlinees that have no name" {
  profdata --use-md5 "$DATA/sample/lines.prof" -o in
  ingest in >stream
  fails 1 'text cannot hold an inlinee known only by its MD5' emit --format text stream
  emit --format extbinary stream | cmp - <(profdata --use-md5 in -o again && cat again)
}

@test "folded stacks follow contexts and inlining, and a name cannot split one" {
  write nested 'f:99:1\n 1: 5\n 2: a;b:9\n  1: 4\n 3: a;b:9\n  1: 3\n 4: idle:0\n  1: 0'
  ingest nested | emit --format folded | prints 'f 5\nf;a:b 7'
  write contexts '[main:1 @ _Z1fv]:5:1\n 1: 5'
  ingest contexts | demangle | emit --format folded | prints 'main;f() 5'
}

@test "clang finds a static function with a unique name in an MD5 profile, also after a round trip" {
  write a.c '__attribute__((noinline)) static int hidden(volatile int *p) {\n  return *p;\n}\nint f(int *p) { return hidden(p); }'
  local flags=(-O1 -g -funique-internal-linkage-names -c a.c)
  clang "${flags[@]}"
  write named "$(llvm-nm -j a.o | grep hidden):70:70\n 1: 70"
  warns 'add --mark-unique-names' merge --sample --use-md5 named -o hashed
  merge --sample --use-md5 --mark-unique-names named -o hashed 2>&1 | cmp - /dev/null
  ingest hashed | jq -c . | emit --format extbinary | cmp - hashed
  clang "${flags[@]}" -fprofile-sample-use=hashed -Rpass-analysis=sample-profile 2>&1 | grep 'Applied 70 samples'
}

@test "an extbinary version newer than ours is named, with what to do" {
  merge --sample "$DATA/sample/lines.prof" -o profile
  printf h | dd of=profile bs=1 seek=9 conv=notrunc status=none
  fails 1 "found 104; it is from an LLVM newer than 22, so convert it with that release's llvm-profdata" ingest profile
}
