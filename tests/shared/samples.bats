#!/usr/bin/env bats
# Sample profiles from production and from LLVM's tests, against llvm-profdata.

load ../cli/helper

@test "production profiles come back byte for byte" {
  for file in "$SHARED"/samples/real/*.afdo; do
    ingest "$file" | emit --format extbinary | cmp - "$file"
  done
}

@test "a production profile survives jq, sort and merge" {
  local file=$SHARED/samples/real/android-liblog-2025-03-14.afdo
  ingest "$file" | jq -cS . | sort | merge | emit --format extbinary | cmp - "$file"
}

@test "LLVM's test profiles give llvm-profdata's text, also by way of our extbinary" {
  for file in "$SHARED"/samples/{llvm,extra}/*; do
    profdata --text "$file" -o expected
    ingest "$file" | emit --format text | cmp - expected
    profdata --extbinary-write-vtable-type-prof "$file" -o theirs
    merge --sample "$file" | profdata --text - | cmp - <(profdata --text theirs)
  done
}

@test "generations of one library merge to llvm-profdata's bytes" {
  for option in --text --extbinary --use-md5 --compress-all-sections --split-layout; do
    profdata "$option" "$SHARED"/samples/real/*libbinder-2025* -o expected
    merge --sample "$option" "$SHARED"/samples/real/*libbinder-2025* | cmp - expected
  done
}

@test "a fleet merges to llvm-profdata's bytes at any -j" {
  "$SHARED/samples/make-fleet" "$SHARED/samples/real/android-libbinder-2025-03-14.afdo" 12 fleet
  profdata fleet -o expected
  for threads in 1 2 7; do
    merge --sample -j "$threads" fleet | cmp - expected
  done
}

@test "production names are demangled as llvm-cxxfilt does it" {
  ingest "$SHARED"/samples/real/*{libart,keystore2}* | demangle |
    jq -r '.. | objects | select(.function) | select(.function | test("^_R.*\\.|17h[0-9a-f]{16}E") | not) |
      [.function, .demangled] | join("\t")' | sort -u >pairs
  # Only the call operators of two generic lambdas differ, which llvm-cxxfilt leaves mangled.
  cut -f1 pairs | llvm-cxxfilt | paste pairs - |
    awk -F '\t' '$2 != $3 { print ($1 == $3 && $2 ~ /::operator\(\)</) }' | prints '1\n1'
}

@test "a production stream is interned and expanded byte for byte" {
  ingest "$SHARED"/samples/real/*keystore2* >plain
  intern plain | intern --expand | cmp - plain
}
