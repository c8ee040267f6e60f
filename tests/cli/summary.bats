#!/usr/bin/env bats

load helper

@test "a table counts records, and distinct remarks" {
  ingest "$DATA/remarks/7-duplicates" "$DATA/sample/lines.prof" | summary --top 1 >table
  head -3 table | prints '8 records, by kind\n         5   62.5%  remark\n         3   37.5%  sample'
  grep -A1 'remarks, by function' table | prints '3 distinct remarks, by function (top 1 of 3)\n         1   33.3%  far(int)'
}

@test "a stream has the same counts" {
  ingest "$DATA/remarks/1-six-kinds" | summary --format jsonl | jq -c 'select(.by == "pass") | [.pass, .count]' |
    prints '["loop-vectorize",4]\n["",1]\n["transform-warning",1]'
}

@test "the figures and cutoffs of samples are llvm-profdata's" {
  for layout in nested contexts; do
    python3 "$BATS_TEST_DIRNAME/random_samples.py" 3 $layout >profile
    llvm-profdata show --sample --detailed-summary profile | sed -nE '
      s/^(Total (functions|count|number of blocks)|Maximum function count): //p
      s/^([0-9]+) blocks .* >= ([0-9]+) account for ([0-9.]+%).*/\1 \2 \3/p' >expected
    ingest profile | summary --format jsonl | jq -rs '
      (("functions", "maximum function count", "lines", "total count") as $figure | .[] | select(.figure == $figure).count),
      (.[] | select(.cutoff) | "\(.count) \(.min_count) \(.cutoff)")' | diff expected -
  done
}

@test "every kind has its tables" {
  summary "$DATA"/streams/1.jsonl | sed -nE 's/^[0-9]+ (.*, by [a-z]+).*/\1/p' >titles
  for title in 'samples, by function' 'bytes allocated, by function' 'bytes of hints, by fate' 'entries of contexts, by function' \
    'symbols, by linkage' 'samples renamed, by tier' 'functions with variants, by differs'; do
    grep -Fx "$title" titles
  done
  ingest "$DATA/memprof/site.yaml" | summary | grep -Fx '      1000  100.0%  make()'
}
