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

@test "the options of LLVM's profile summary move the cold threshold and the summary" {
  for option in --profile-summary-cold-count={0,0x400} --profile-summary-cutoff-cold={0,450000,990000} \
    --profile-summary-contextless={true,false}; do
    like_llvm "$CONTEXTS" --text --sample-merge-cold-context --sample-trim-cold-context "$option"
  done
  write split '[a:1 @ f]:9:1\n 1: 9\n[b:1 @ f]:5:1\n 1: 5'
  merge --sample split --profile-summary-contextless=false -o ours
  llvm-profdata show --sample --show-sec-info-only ours >/dev/null
  profdata split --profile-summary-contextless=false -o theirs
  cmp -n 330 ours theirs
  run ! cmp -s -n 330 ours <(merge --sample split)
  merge --text split --sample-merge-cold-context --profile-summary-cold-count 10 --sample-frame-depth-for-cold-context 0 |
    prints '[f]:14:2\n 1: 14'
  fails 2 'expected 0 to 999999, found 1000000' merge split --sample-trim-cold-context --profile-summary-cutoff-cold 1000000
}

@test "--generate-merged-base-profiles copies each inlined context into its function" {
  write chain '[a]:9:1\n 1: 9 b:4\n[a:1 @ b]:6:4\n 1: 6 c:2\n[a:1 @ b:1 @ c]:2:2\n 1: 2'
  like_llvm chain --text --convert-sample-profile-layout nest --generate-merged-base-profiles
  grep '^[a-c]' ours | prints 'a:11:1\nb:6:4\nc:2:2'
  like_llvm "$CONTEXTS" --convert-sample-profile-layout nest --generate-merged-base-profiles
}

@test "options that mean nothing for samples, and empty values, are accepted as llvm-profdata accepts them" {
  like_llvm "$NESTED" --sparse --color --debuginfod --correlate=binary --debug-file-directory=d --profiled-binary=app \
    --memprof-version=3 --memprof-full-schema --memprof-random-hotness --memprof-random-hotness-seed=1 \
    --instr-prof-cold-threshold=1 --suppl-min-size-threshold=2 --zero-counter-threshold=0.5 \
    --max-debug-info-correlation-warnings=1 --profile-summary-hot-count=1 --profile-summary-cutoff-hot=5 \
    --profile-summary-{huge,large}-working-set-size-threshold=1 --enable-name-compression=false
  like_llvm "$NESTED" --function= --no-function= --remapping-file= --prof-sym-list= --input-files=
  fails 2 'cannot be written' merge --gcc "$NESTED"
}

@test "--dump-input-file-list prints the inputs in their order, and writes nothing" {
  mkdir hosts
  touch a b hosts/c
  write list '# Today.\n4,hosts\na'
  merge --dump-input-file-list -f list --weighted-input=2,b a -o out >ours
  prints '1,a\n2,b\n4,hosts/c\n1,a' <ours
  [ ! -e out ]
  profdata --dump-input-file-list -f list --weighted-input=2,b a | cmp - ours
}

@test "the symbol list is read from names, nm's output or symbol records" {
  listed() { merge "$NESTED" "$@" | jq -r 'select(.kind == "sample-symbol") | .function'; }
  write a.c 'int far(void), data;\nstatic int near(void) { return far(); }\nint top(void) { return near(); }'
  clang -c -g a.c
  for flag in -n -S -A -P; do listed --prof-sym-list <(llvm-nm $flag a.o) | prints 'near\ntop'; done
  listed --prof-sym-list <(symbols a.o) | prints 'near\ntop'
  fails 1 'a.o: expected symbol records or a list of names, found an ELF file' listed --prof-sym-list a.o
  fails 1 'expected symbol records, found only other kinds' listed --prof-sym-list <(ingest "$NESTED")
  write names 'CTXPool\n-[View draw:]\n z '
  like_llvm "$NESTED" --prof-sym-list names
  mv ours listing
  like_llvm listing --profile-symbol-list-cutoff 2
}
