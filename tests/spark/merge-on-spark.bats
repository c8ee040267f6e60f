#!/usr/bin/env bats
# make test-spark: a cluster of two workers on this machine. SPARK_MASTER='local[2,2]' needs no cluster.

load ../cli/helper

SPARK_PYTHON=${SPARK_PYTHON:-python3}
SPARK_MASTER=${SPARK_MASTER:-local-cluster[2,1,1024]}

on_spark() {
  "$SPARK_PYTHON" "$ROOT/scripts/merge-on-spark" list --master "$SPARK_MASTER" --partitions 3 --shards 3 "$@"
}

setup_file() {
  SPARK_HOME=$("$SPARK_PYTHON" -c 'import pyspark; print(pyspark.__path__[0])')
  SPARK_SCALA_VERSION=$(basename "$SPARK_HOME"/jars/scala-library-*.jar | grep -oE '[0-9]+\.[0-9]+' | head -1)
  export SPARK_HOME SPARK_SCALA_VERSION SPARK_LOCAL_IP=127.0.0.1 PYSPARK_PYTHON=$SPARK_PYTHON
}

fleet() {
  cp -r "$DATA/fleet" 'my fleet'
  printf 'caf\xe9:7:1\n 1: 7\n' >latin1.prof
  ingest "$DATA/remarks/7-duplicates" "$DATA/memprof/site.yaml" "$DATA/ctxprof/all.yaml" -o others.jsonl.zst
  printf 'my fleet\n# Today.\n3,%s\r\nlatin1.prof\nothers.jsonl.zst\n' "$DATA/sample/lines.prof" >list
}

@test "the stream is that of a local merge" {
  fleet
  on_spark -o spark.jsonl
  merge -f list | cmp - spark.jsonl
}

@test "so is the profile when a task of each stage fails halfway and is tried again" {
  fleet
  cat >flaky <<END
#!/usr/bin/env bash
case \$* in 'merge --shard'*) stage=deal ;; merge) stage=sum ;; *) stage=. ;; esac
if mkdir "$PWD/\$stage" 2>/dev/null; then "$ROOT/bin/profpipe" "\$@" | head -1; exit 1; fi
exec "$ROOT/bin/profpipe" "\$@"
END
  chmod +x flaky
  on_spark --profpipe flaky --sample -o spark.afdo
  [ -d deal ]
  [ -d sum ]
  merge --sample -f list | cmp - spark.afdo
}

@test "a bad input fails the run, and the old output stays" {
  fleet
  echo 'f:1' >>latin1.prof
  echo old >spark.jsonl
  fails 1 'a task kept failing' on_spark -o spark.jsonl
  prints old <spark.jsonl
}

@test "the directory of --parts is read as it is, and -profile-isfs reaches the inputs" {
  fleet
  on_spark --parts parts -profile-isfs
  [ -e parts/.part-00000.crc ]
  merge --profile-isfs -f list >expected
  merge parts 2>&1 | cmp - expected
  ingest parts | merge | cmp - expected
}
