#!/usr/bin/env bats

load helper

@test "the everyday options give llvm-profdata's bytes, with one dash or two" {
  cp -r "$DATA/fleet" hosts
  write list '# hosts\n2,hosts/a.prof\n\nhosts/b.prof'
  profdata hosts --weighted-input=3,hosts/c.prof -f list -o expected
  merge --sample hosts --weighted-input=3,hosts/c.prof -f list | cmp - expected
  merge -sample -extbinary hosts -weighted-input 3,hosts/c.prof -input-files=list -j2 -o=out -use-md5=false
  cmp out expected
}

@test "a list as Windows saves it is the same list" {
  cp "$DATA/fleet/a.prof" 'a,b.prof'
  printf '\xef\xbb\xbf2, a,b.prof \r\n\r\na,b.prof' >list
  merge -f list | cmp - <(merge --weighted-input=3,a,b.prof)
  write list '0,a,b.prof'
  fails 1 "list:1: expected WEIGHT,FILE with a whole weight from 1" merge -f list
}

@test "streams, native files, pipes and zstd mix" {
  local in=$DATA/sample/lines.prof
  profdata "$in" -o binary
  zstd -q binary
  ingest "$in" | merge --text - binary binary.zst <(cat "$in") /dev/null |
    cmp - <(profdata --text --weighted-input=4,"$in")
}

@test "the output may be an input, or lie in an input directory" {
  mkdir fleet
  profdata "$DATA/sample/lines.prof" -o fleet/all
  profdata fleet/all fleet/all -o expected
  merge --sample fleet fleet/all -o fleet/all
  cmp fleet/all expected
}

@test "5,000 copies add up" {
  write f 'f:10:1\n 1: 10'
  seq 5000 | sed 's/.*/f/' | merge --text -f - | prints 'f:50000:5000\n 1: 50000'
}

@test "a name and its MD5 are one function, in either order" {
  write named 'f:10:1\n 1: 10 g:1\n 2: h:1\n  1: 1'
  printf 'f:5:2\n 1: 5 g:1\n 2: h:1\n  1: 1\n' | profdata - --use-md5 -o hashed
  merge --text named hashed | prints 'f:15:3\n 1: 15 g:2\n 2: h:2\n  1: 2'
  merge --text hashed named | prints 'f:15:3\n 1: 15 g:2\n 2: h:2\n  1: 2'
}

@test "names left unknown make the whole output MD5, never decimal names" {
  write named 'g:10:1\n 1: 10'
  printf 'f:5:2\n 1: 5\n' | profdata - --use-md5 -o hashed
  warns 'all names are written as MD5' merge --sample named hashed >out
  llvm-profdata show --sample --show-sec-info-only out | grep fixlenmd5
  write unique 'g.__uniq.7:10:1\n 1: 10'
  warns 'all names are written as MD5' merge --sample unique hashed >out
  llvm-profdata show --sample --show-sec-info-only out | grep -F fixlenmd5,uniq
}

@test "unlike kinds are refused, naming both files" {
  write probes 'f:10:1\n 1: 10\n !CFGChecksum: 11'
  write lines 'f:10:1\n 1: 10'
  profdata "$DATA/sample/contexts.prof" -o contexts
  profdata lines -o binary
  fails 1 'probes:1 is probe-based and lines:1 is line-based' merge lines probes
  fails 1 'contexts is context-sensitive and binary is context-free' merge --sample --failure-mode=warn contexts binary
}

@test "flow-sensitive with plain merges, with a warning" {
  write lines 'f:10:1\n 1: 10'
  profdata --profile-isfs lines -o fs
  warns 'fs is flow-sensitive and lines:1 is not' merge fs lines | jq -c '[.total, .flow_sensitive]' | prints '[20,true]'
}

@test "checksums that differ stay apart in a stream and are settled in a profile" {
  write a 'f:5:1\n 1: 5\n !CFGChecksum: 22'
  write b 'f:10:1\n 1: 10\n !CFGChecksum: 11'
  merge a b | jq -c '[.checksum, .total]' | prints '["11",10]\n["22",5]'
  warns '5 samples set aside' merge --text a b | cmp - b
  warns '5 samples set aside' merge --text b a | cmp - b
  warns '10 samples set aside' merge --text --on-conflict first a b | cmp - <(profdata --text a b)
  fails 3 'checksum 11 (10 samples, b:1) conflicts with 22 (5 samples, a:1)' merge --text --on-conflict=fail a b -o out
  fails 3 '1 checksum conflict' merge --on-conflict=fail a b -o out
  [ ! -e out ]
}

@test "counts saturate, with a warning" {
  write big 'f:18446744073709551615:1\n 1: 9223372036854775808'
  warns "'f': counter overflow" merge --text big big | prints 'f:18446744073709551615:2\n 1: 18446744073709551615'
}

@test "a bad file is named with its line, and the old output stays" {
  write good 'f:10:1\n 1: 10'
  write bad 'f:10:1\n 1: 10\ng:4'
  echo old >out
  fails 1 'bad:3: expected a function header NAME:TOTAL:HEAD, with both the total and the head count' \
    merge --sample good bad good -o out
  prints old <out
}

@test "nothing of a skipped file is counted" {
  write good 'f:10:1\n 1: 10'
  write bad 'f:10:1\n 1: 10\nh:1:1\ng:4'
  warns 'skipped 1 of 2 inputs' merge --text --failure-mode=all bad good | cmp - good
  fails 1 'no input could be read' merge --text --failure-mode=all bad bad
  warns 'skipped 1 of 1 input' merge --text --failure-mode=warn --allow-empty bad | cmp - /dev/null
}

@test "nothing readable leaves the old stream, and joined extbinary files are refused" {
  write bad 'g:4'
  echo old >out
  fails 1 'no input could be read' merge --failure-mode=warn bad -o out
  prints old <out
  profdata "$DATA/sample/lines.prof" -o one
  cat one one >two
  fails 1 'extbinary files cannot be joined with cat' merge two
}

@test "symbol lists are united, and partial is not inherited" {
  write f 'f:10:1\n 1: 10'
  write a 'x\ny'
  write b 'y\nz'
  profdata f --prof-sym-list=a --gen-partial-profile -o with-a
  profdata f --prof-sym-list=b -o with-b
  for option in --extbinary --drop-profile-symbol-list; do
    profdata with-a with-b "$option" -o expected
    merge --sample with-a with-b "$option" | cmp - expected
  done
}

@test "vtables are kept unless asked otherwise" {
  warns 'need LLVM 22' merge --sample "$DATA/sample/vtables.prof" | profdata --text - | cmp - "$DATA/sample/vtables.prof"
  profdata "$DATA/sample/vtables.prof" -o expected
  merge --sample --extbinary-write-vtable-type-prof=false "$DATA/sample/vtables.prof" | cmp - expected
}

@test "unknown kinds pass through, in an order of their own" {
  write in '{"kind":"note", "n":2}\n{"kind":"note", "n":1}'
  merge in | prints '{"kind":"note", "n":1}\n{"kind":"note", "n":2}'
}

@test "options that we lack are refused by name" {
  fails 2 "unknown option '--supplement-instr-with-sample'" merge --supplement-instr-with-sample=a
  fails 2 'add --sample' merge --use-md5
}
