#!/usr/bin/env bats
# Instrumented profiles against each release's llvm-profdata, and as clang 14, 19 and 22 use them.

load ../cli/helper

FIXTURES=$SHARED/instr/fixtures

@test "each fixture's runs sum to what its own llvm-profdata made of them" {
  zstd -qd "$FIXTURES/clang-22/by-binary.elf.zst" -o by-binary
  zstd -qd "$FIXTURES/clang-22/by-debug-info.elf.zst" -o by-debug-info
  for expected in "$FIXTURES"/*/*.profdata; do
    stem=${expected%.profdata}
    echo "$stem"
    version=$(od -An -tu1 -j8 -N1 "$expected" | tr -d ' ')
    merge --instr --indexed-version "$version" --binary-file by-binary --debug-info by-debug-info \
      "$stem"-[ab].profraw -o ours
    ingest "$expected" | emit --format profdata --indexed-version "$version" | cmp - ours
    # LLVM keeps several values for the call targets that have no name, and we keep their sum.
    if [[ $(grep -cF '** External Symbol **' "$stem.proftext") -gt 1 ]]; then
      "$SHARED/instr/same-profile" ours "$expected"
    else
      cmp ours "$expected"
      merge --instr --text ours | cmp - "$stem.proftext"
    fi
  done
}

@test "clang 23's runs have the records of clang 22's" {
  for raw in "$FIXTURES"/clang-23/*.profraw; do
    merge --instr --text "$raw" | diff - <(merge --instr --text "${raw/clang-23/clang-22}")
  done
}

# The functions are long enough for the front end to hash them with a digest.
long_functions() {
  for i in {1..8}; do
    echo "int f$i(int n) {"
    for ((j = 0; j < i + 3; ++j)); do echo "  if (n % $((j + 2)) == 0) n += 3;"; done
    echo '  return n; }'
  done
  echo 'int main(int n, char **v) { return f1(n) + f2(n) + f3(n) + f4(n) + f5(n) + f6(n) + f7(n) + f8(n) < 0; }'
}

@test "each clang takes the stand-in's profile without a mismatch, and llvm-cov reports the same" {
  long_functions >app.c
  for release in 14 19 22; do
    for flags in -fprofile-generate '-fprofile-instr-generate -fcoverage-mapping'; do
      read -ra words <<<"$flags"
      rm -rf runs
      "clang-$release" -O1 -fno-inline "${words[@]}" app.c -o app
      LLVM_PROFILE_FILE=runs/1.profraw ./app
      LLVM_PROFILE_FILE=runs/2.profraw ./app a b c
      "$ROOT/scripts/llvm-profdata" merge runs -o ours
      "llvm-profdata-$release" merge runs -o theirs
      for name in ours theirs; do
        "clang-$release" -O1 -fno-inline -fprofile-use=$name -Werror -Wprofile-instr-missing \
          -mllvm -pgo-warn-missing-function -S -emit-llvm app.c -o $name.ll
      done
      cmp ours.ll theirs.ll
      grep -c '"function_entry_count", i64 2}' ours.ll
    done
    "llvm-cov-$release" report app -instr-profile=ours | diff - <("llvm-cov-$release" report app -instr-profile=theirs)
  done
}
