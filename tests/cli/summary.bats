#!/usr/bin/env bats

load helper

@test "a table counts records, and distinct remarks" {
  ingest "$DATA/remarks/7-duplicates" "$DATA/sample/lines.prof" | summary --top 1 >table
  head -3 table | prints '8 records, by kind\n         5   62.5%  remark\n         3   37.5%  sample'
  grep -A1 'by function' table | prints '3 distinct remarks, by function (top 1 of 3)\n         1   33.3%  far(int)'
}

@test "a stream has the same counts" {
  ingest "$DATA/remarks/1-six-kinds" | summary --format jsonl | jq -c 'select(.by == "pass") | [.pass, .count]' |
    prints '["loop-vectorize",4]\n["",1]\n["transform-warning",1]'
}
