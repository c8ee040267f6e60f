#!/usr/bin/env bats
# The options that change a sample profile, each against llvm-profdata.

load helper

# like_llvm ARGUMENT...: both tools write the same bytes.
like_llvm() {
  profdata "$@" -o theirs 2>/dev/null
  merge --sample "$@" -o ours
  cmp ours theirs
}

setup_file() {
  python3 "$BATS_TEST_DIRNAME/random_samples.py" 1 nested >"$BATS_FILE_TMPDIR/nested.prof"
  python3 "$BATS_TEST_DIRNAME/random_samples.py" 2 contexts >"$BATS_FILE_TMPDIR/contexts.prof"
  export NESTED=$BATS_FILE_TMPDIR/nested.prof CONTEXTS=$BATS_FILE_TMPDIR/contexts.prof
}

@test "--function and --no-function match names, contexts and hashes" {
  like_llvm "$NESTED" --function 'f[1-3]' --no-function 2
  like_llvm "$CONTEXTS" --text --function '^f1:.* @ f2$'
  merge --sample --use-md5 "$NESTED" -o md5
  like_llvm md5 --use-md5 --function f3
  warns 'no function is left' merge --text --function nothing "$NESTED" | cmp - /dev/null
  fails 2 "--function: expected a regular expression, found '('" merge --function '('
}

@test "-r renames at every depth, and keeps contexts and checksums" {
  write map '# Two become one.\nf1 f2\r\n\nf3   g'
  write clean 'f1 f2\nf3 g'
  like_llvm "$NESTED" -r clean
  merge --sample "$NESTED" -r map | cmp - theirs
  write probes '[f1:2 @ f3]:5:1\n 1: 5\n !CFGChecksum: 9'
  merge --text -r map probes | prints '[f2:2 @ g]:5:1\n 1: 5\n !CFGChecksum: 9'
  write map 'f1 f2\nf1 f3'
  fails 1 "map:2: 'f1' already has another new name" merge -r map "$NESTED"
}

@test "--output-size-limit drops the same functions" {
  like_llvm "$NESTED" --output-size-limit 1500
  like_llvm "$NESTED" --text --output-size-limit 3000
  (($(wc -c <ours) <= 3000))
  fails 1 '10 bytes leave no function' merge --sample --output-size-limit 10 "$NESTED"
  fails 2 'are for a native profile' merge --output-size-limit 1500 "$NESTED"
}

@test "flat and nested layouts" {
  like_llvm "$NESTED" --convert-sample-profile-layout flat
  like_llvm "$CONTEXTS" --convert-sample-profile-layout flat
  like_llvm "$CONTEXTS" --convert-sample-profile-layout nest
  merge "$CONTEXTS" --convert-sample-profile-layout nest | emit --format extbinary | cmp - theirs
  warns 'no contexts to nest' merge "$NESTED" --convert-sample-profile-layout nest | cmp - <(merge "$NESTED")
}

@test "cold contexts are merged and trimmed" {
  like_llvm "$CONTEXTS" --text --sample-merge-cold-context
  run ! cmp -s ours <(merge --text "$CONTEXTS")
  like_llvm "$CONTEXTS" --text --sample-trim-cold-context
  like_llvm "$CONTEXTS" --text --sample-merge-cold-context --sample-trim-cold-context --sample-frame-depth-for-cold-context 2
}

@test "--binary, --split-layout and --fs-discriminator-pass" {
  like_llvm "$NESTED" --binary
  like_llvm "$NESTED" --split-layout
  for pass in Base Pass1 Pass2 Pass3 PassLast; do
    like_llvm "$NESTED" --profile-isfs --fs-discriminator-pass $pass
  done
  fails 1 'has no contexts' merge --binary "$CONTEXTS"
}

@test "shards part every kind of record, and join with cat" {
  ingest "$CONTEXTS" "$DATA/remarks/1-six-kinds" "$DATA/memprof/site.yaml" "$DATA/ctxprof/all.yaml" >stream
  echo '{"kind":"novel"}' >>stream
  write fs '[only]:5:1\n 1: 5'
  ingest --profile-isfs fs >>stream
  for i in 0 1 2; do merge --shard $i/3 stream -o part$i; done
  for part in part{0..2}; do [ -s "$part" ]; done
  sort part? | cmp - <(merge stream | sort)
  merge --shard 3/3 stream | cmp - part0
  merge --sample --use-md5 "$NESTED" | merge --shard 1/2 | wc -l | cmp - <(merge --shard 1/2 "$NESTED" | wc -l)
  for i in 0 1 2 3 4 5 6 7; do merge --text --shard $i/8 fs; done | cmp - fs
  fails 2 'expected I/N' merge --shard 4/3
  fails 2 'need the whole' merge --shard 1/3 --convert-sample-profile-layout flat
}
