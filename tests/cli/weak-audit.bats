#!/usr/bin/env bats

load helper

SHOP=$DATA/ctxprof/shop.cpp

@test "what differs is told apart, and names, numbering and debug information are no difference" {
  front_end "$SHOP" -fno-discard-value-names -o lax.bc
  front_end "$SHOP" -DSTRICT -g0 -o strict.bc
  cp strict.bc third.bc
  symbols lax.bc strict.bc third.bc >stream 2>/dev/null
  weak-audit --format jsonl stream | jq -c '[.function, .differs, .inlinable, [.variants[].modules]]' >found
  modules='true,[["strict.bc","third.bc"],["lax.bc"]]]'
  prints "[\"_Z4textv\",[\"body\"],$modules
[\"_Z5callsi\",[\"calls\"],$modules
[\"_Z8branchesi\",[\"control-flow\",\"calls\"],$modules
[\"_Z8constanti\",[\"body\"],$modules" <found
  weak-audit stream | cmp - <(tac stream | weak-audit)
  fails 3 '4 findings' weak-audit --check stream -o report
  grep -Fx '  Differs in control flow and calls; can still be inlined.' report
  symbols strict.bc third.bc 2>/dev/null | weak-audit --check | prints '0 findings among 5 replaceable functions in 2 modules.'
}

@test "types and constants count by their contents" {
  module() {
    printf '%%%s = type { i8, %s }\n@%s = private constant [1 x i8] c"%s"\n' "$@"
    printf 'define linkonce_odr ptr @f() {\n  %%p = getelementptr %%%s, ptr @%s, i32 0, i32 1\n  ret ptr %%p\n}\n' "$1" "$3"
  }
  module S i32 .str a >a.ll
  module S.7 i32 .str.9 a >same.ll
  module S i64 .str a >type.ll
  module S i32 .str b >text.ll
  symbols ./*.ll 2>/dev/null | weak-audit --format jsonl | jq -c '[.variants[].modules]' |
    prints '[["./a.ll","./same.ll"],["./text.ll"],["./type.ll"]]'
}

@test "a static variable and a static helper count by their contents" {
  cat >a.cpp <<'END'
inline int table(int i) { static const int values[] = {1, K}; return values[i]; }
static int helper(int n) { return n + K; }
inline int helped(int n) { return helper(n); }
int USER(int n) { return table(n) + helped(n); }
END
  for k in 3 4; do front_end a.cpp -DK=$k -DUSER=user$k -o $k.bc; done
  symbols ./*.bc | weak-audit --format jsonl | jq -c '[.function, .differs[]]' | prints '["_Z5tablei","body"]\n["_Z6helpedi","body"]'
}

@test "a strong body that overrides a weak one is a finding, and two strong ones are not" {
  write weak.ll 'define weak i32 @f() { ret i32 1 }\ndefine i32 @main() { ret i32 1 }'
  write strong.ll 'define i32 @f() { ret i32 2 }\ndefine i32 @main() { ret i32 2 }'
  symbols weak.ll strong.ll 2>/dev/null | weak-audit --format jsonl | jq -c '[.function, [.variants[].linkage]]' |
    prints '["f",["external","weak"]]'
}

@test "C's inline function against its external definition, and a fence's scope" {
  write inline.ll 'define available_externally void @f() { fence syncscope("singlethread") seq_cst ret void }'
  write strong.ll 'define void @f() { fence seq_cst ret void }'
  symbols inline.ll strong.ll 2>/dev/null | weak-audit --format jsonl | jq -c '[.function, .differs[]]' | prints '["f","body"]'
}

@test "a weak alias has the body of its function" {
  write weak.ll 'define i32 @fallback() { ret i32 1 }\n@f = weak alias i32 (), ptr @fallback'
  write strong.ll 'define i32 @f() { ret i32 2 }'
  symbols weak.ll strong.ll 2>/dev/null | weak-audit --format jsonl | jq -c '[.function, [.variants[].linkage]]' |
    prints '["f",["external","weak"]]'
}

@test "conflicts of probe checksums and of unknown GUIDs are tied to what is known" {
  front_end "$SHOP" -o lax.bc
  front_end "$SHOP" -DSTRICT -o strict.bc
  symbols lax.bc strict.bc >stream
  jq -c 'select(.function == "_Z8branchesi") | {kind: "sample", function, checksum, total: 5}' stream >profile
  echo 'FlatProfiles: [{Guid: 77, Counters: [1]}, {Guid: 77, Counters: [2, 0]}]' | ingest >>profile 2>/dev/null
  weak-audit stream profile >report
  grep -E 'Conflict in the profile: checksum [0-9]+, 5 samples, as variant 2 \(profile:2\)' report
  grep -A4 -Fx '(unknown)' report | grep 'No module defines it'
}

@test "modules without bodies are never passed as clean" {
  echo '{"kind":"symbol","function":"f","module":"app"}' >stream
  fails 1 'no symbol with a body' weak-audit --check stream
  front_end "$SHOP" -o lax.bc
  warns 'no bodies are known for 1 module, such as app' weak-audit stream <(symbols lax.bc)
}
