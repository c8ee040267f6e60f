#!/usr/bin/env bats

load helper

@test "a record has the documented fields" {
  ingest "$DATA/sample/probes.prof" | head -1 | prints \
    '{"kind":"sample","function":"serve","total":900,"head":10,"probes":true,"pre_inlined":true,"checksum":"281479271677951","lines":[{"offset":1,"count":10},{"offset":2,"count":500,"targets":[{"function":"parse","count":500}]}],"inlinees":[{"parent":-1,"offset":3,"function":"decode","total":300,"checksum":"18446744073709551615","attributes":2,"lines":[{"offset":1,"count":300}]}]}'
}

@test "every encoding that llvm-profdata writes gives the same profile" {
  for name in lines probes contexts vtables; do
    for option in --extbinary --compress-all-sections; do
      profdata --extbinary-write-vtable-type-prof "$option" "$DATA/sample/$name.prof" -o in
      ingest <in | emit --format text | cmp - "$DATA/sample/$name.prof"
    done
  done
  for option in --binary --split-layout; do
    profdata "$option" "$DATA/sample/lines.prof" -o in
    ingest in | emit --format text | cmp - "$DATA/sample/lines.prof"
  done
}

@test "files from LLVM 14 and 19 are read" {
  for version in 14 19; do
    for format in --binary --extbinary; do
      "llvm-profdata-$version" merge --sample "$format" "$DATA/sample/lines.prof" -o in
      ingest in | emit --format text | cmp - "$DATA/sample/lines.prof"
    done
  done
}

@test "MD5 names become guid strings" {
  printf 'f:5:2\n 1: 5\n' | profdata - --use-md5 -o in
  ingest in | jq -c '[.function, .guid]' | prints '[null,"14740650423002898831"]'
}

@test "names that are not UTF-8 survive jq" {
  printf 'caf\xe9 \xee\xbe\x80 \xed\xb2\x80 \xc3\xa9"\\:1:1\n 1: 1 \xff:1\n' >in
  ingest in | jq -cS . | emit --format text | cmp - in
}

@test "an inline tree a thousand deep survives jq" {
  awk 'BEGIN { print "f:1:1"; for (i = 1; i <= 1000; i++) printf "%*s1: g:1\n", i, "" }' >in
  ingest in | jq -c . | emit --format text | cmp - in
}

@test "other files are refused by name" {
  echo 'hello, world' >notes
  fails 1 "notes:1: expected" ingest notes
  fails 1 'missing: cannot open: No such file or directory' ingest missing
}

@test "gzip is undone wherever zstd is, in files that are joined too" {
  ingest "$DATA/sample/lines.prof" >plain
  gzip -c "$DATA/sample/lines.prof" >in.gz
  ingest in.gz | cmp - plain
  gzip -c plain >plain.gz
  cat plain.gz plain.gz | merge | cmp - <(merge plain plain)
  head -c -9 in.gz >cut.gz
  fails 1 'cut.gz: expected more gzip data, found the end of the file' ingest cut.gz
  cat in.gz plain >mixed.gz
  fails 1 'mixed.gz: bad gzip data' ingest mixed.gz
}
