#!/usr/bin/env bats
# scripts/merge-on-spark, with a stand-in for pyspark. tests/spark has the tests on Spark itself.

load helper

on_spark() {
  write launcher '#!/bin/sh\nexec "$@"'
  chmod +x launcher
  PYTHONPATH=$DATA/spark python3 -B "$ROOT/scripts/merge-on-spark" list --profpipe launcher "$@"
}

@test "the list and its directories stand for the files that merge reads" {
  cp -r "$DATA/fleet" far
  mkdir fleet
  ln -s ../far fleet/linked
  ln -s .. fleet/up
  mkfifo fleet/fifo
  printf '# Two.\r2,fleet\r%s\r' "$DATA/sample/lines.prof" >list
  warns 'fleet/fifo: passed over' on_spark --sample | cmp - <(merge --sample -f list)
  write list absent
  fails 1 'list:1: absent: cannot open' on_spark
}

@test "instrumented profiles give the bytes of a local merge" {
  printf '%s\n' "$DATA"/instr/{ir-a,ir-b,vtables-a,temporal-a}.profraw "3,$DATA/instr/temporal-a.profraw" >list
  on_spark --instr --partitions 3 --shards 4 | cmp - <(merge --instr -f list)
}

@test "--profile-isfs reaches the inputs in every spelling" {
  echo "$DATA/fleet" >list
  echo '--sample -profile-isfs' >arguments
  for option in --profile-isfs -profile-isfs -profile-isfs=1 --profile-isfs=false @arguments; do
    on_spark --sample $option | cmp - <(merge --sample $option -f list)
  done
}

@test "inputs outside the list, and bad options, are refused before the job starts" {
  echo "$DATA/fleet" >list
  fails 2 'all inputs must be in the list' on_spark "$DATA/sample/lines.prof"
  fails 2 'does not apply here' on_spark --weighted-input=2,list
  fails 2 "unknown option '--fancy'" on_spark --fancy
  fails 2 'already exists' on_spark --parts .
}
