#!/usr/bin/env bats
# A corpus of real remarks, against PyYAML and LLVM's own tools.

load ../cli/helper

setup_file() {
  export CORPUS=$BATS_FILE_TMPDIR
  tar -xf "$SHARED/remarks/corpus.tar.zst" -C "$CORPUS"
}

@test "we read what a YAML library reads" {
  for file in "$CORPUS"/yaml/*.yaml "$CORPUS"/hot/sample*.yaml "$DATA"/remarks/5-scalars/*.yaml; do
    ingest "$file" | jq -c 'def place: if .file then [.file, .line, .column] else null end;
      [.pass, .name, .function, place, (.hotness | if . then tostring else . end),
       [.args[] | [.key, .value // .function, place]]]' |
      cmp - <(/usr/bin/python3 "$ROOT/tests/shared/yaml_oracle.py" "$file")
  done
}

@test "the YAML comes back byte for byte" {
  ingest "$CORPUS/yaml" "$CORPUS/hot" | emit --format remarks | cmp - <(cat "$CORPUS"/{yaml,hot}/*.yaml)
}

@test "the bitstream gives llvm-remarkutil's YAML" {
  ingest "$CORPUS/bitstream" | emit --format remarks | cmp - <(llvm-remarkutil bitstream2yaml "$CORPUS"/bitstream/*)
}

@test "as many are distinct as for opt-stats, and a shift changes none" {
  ingest "$CORPUS/yaml" | merge >all
  wc -l <all | prints 62987
  compare all <(jq -c '(.. | objects | select(.line > 0) | .line) += 3' all) | cmp - /dev/null
}
