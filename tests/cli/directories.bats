#!/usr/bin/env bats
# Which files a directory stands for, in every filter that takes one.

load helper

# host FILE COUNT
host() {
  mkdir -p "$(dirname "$1")"
  write "$1" "f:$2:1\n 1: $2"
}

total() {
  jq -s 'map(.total) | add'
}

remark() {
  printf -- '--- !Missed\nPass: inline\nName: N\nFunction: %s\n...\n' "$1"
}

@test "links to directories are followed, as llvm-profdata follows them" {
  host fleet/a 10
  host store/b/b 500
  ln -s ../store/b fleet/b
  profdata --text fleet -o theirs
  merge --text fleet 2>stderr | cmp - theirs
  [ ! -s stderr ]
  ingest fleet | total | prints 510
}

@test "a file that is reached twice counts once, under its own name" {
  host fleet/dc/a 10
  ln -s dc fleet/a-link
  ln -s dc/a fleet/latest
  ln fleet/dc/a fleet/hard
  for filter in merge ingest; do
    warns 'fleet/latest: passed over, since it is the same as fleet/dc/a' $filter fleet | total | prints 10
  done
  merge fleet/dc/a fleet/dc/a | total | prints 20
}

@test "loops and special files do no harm" {
  host fleet/dc/a 10
  host outside 500
  ln -s .. fleet/up
  ln -s . fleet/dc/self
  ln -s / fleet/root
  mkfifo fleet/fifo
  warns 'fleet/up: not followed' merge fleet | total | prints 10
  warns 'fleet/fifo: passed over, since it is not a regular file' ingest fleet | total | prints 10
  ln -s knot fleet/knot
  fails 1 'fleet/knot: cannot open: Too many levels of symbolic links' merge fleet
}

@test "symbols follows links too" {
  mkdir build elsewhere
  cp "$DATA/ctxprof/linkages.ll" elsewhere
  ln -s ../elsewhere build/lib
  ln -s .. build/source
  symbols build | jq -r .module | uniq | prints build/lib/linkages.ll
}

@test "Hadoop's checksums are no inputs" {
  host parts/part-00000 10
  printf 'crc\0\0\0\2\0' | tee parts/.part-00000.crc >parts/._SUCCESS.crc
  : >parts/_SUCCESS
  merge parts 2>stderr | total | prints 10
  [ ! -s stderr ]
}

@test "a filter does not read what it writes" {
  host fleet/a 10
  ingest fleet >fleet/z.jsonl 2>stderr
  total <fleet/z.jsonl | prints 10
  grep -F 'fleet/z.jsonl: passed over, since this command writes to it' stderr
  warns 'fleet/z.jsonl: it is the output' merge fleet -o fleet/z.jsonl
  fails 1 'fleet/z.jsonl: this input is also where the output goes' \
    bash -c 'demangle fleet/z.jsonl >>fleet/z.jsonl'
}

@test "beside remark files, all remarks are read and each profile is named" {
  mkdir build
  remark a >build/a.opt.yaml
  printf '\357\273\277\n' >build/bom.yaml
  remark b >>build/bom.yaml
  remark c | zstd -q >build/c.yaml.zst
  remark d >build/d.txt
  write build/config.yaml '---\nkey: value'
  write build/settings.json '{"port": 1}'
  write build/address 'localhost:80'
  host build/host1 10
  merge --sample build/host1 -o build/app.zst
  ingest build 2>stderr | jq -r .function | prints 'a\nb\nc\nd'
  grep -o 'name [^ ]*' stderr | prints 'name build/app.zst\nname build/host1'
}
