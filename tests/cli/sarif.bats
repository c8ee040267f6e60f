#!/usr/bin/env bats

load helper

# remarks_of TEXT: the stream for that source.
remarks_of() {
  write 'a b.cpp' "$1"
  compile -c 'a b.cpp' -fsave-optimization-record
  ingest 'a b.opt.yaml'
}

@test "only the new misses of a comparison are results, with their reasons" {
  loop='int far(int);\nvoid f(int* p, int n) {\n  for (int i = 0; i < n; ++i)\n    p[i] = '
  remarks_of "${loop}i;\n}" >old
  remarks_of "${loop}far(i);\n}" >new
  compare old new | emit --format sarif | jq '.runs[0]' >log
  jq -c '.results[] | select(.ruleId == "loop-vectorize/MissedDetails")' log >result
  jq -c '[.baselineState, (.locations[0].physicalLocation | .artifactLocation.uri, .region.startLine)]' result |
    prints '["new","a%20b.cpp",3]'
  jq -r '.relatedLocations[] | "\(.physicalLocation.region.startLine) \(.message.text)"' result |
    grep '^4 .*call instruction cannot be vectorized'
  jq -r '.results[].message.text' log | grep '^far.* will not be inlined'
  jq '. as $run | all(.results[]; $run.tool.driver.rules[.ruleIndex].id == .ruleId)' log | prints true
  jq '(.results | length) + (.properties.remarksLeftOut | add)' log | prints "$(compare old new | wc -l)"
}

@test "no differences give a log without results" {
  emit --format sarif /dev/null | jq -c '[.version, .runs[0].results]' | prints '["2.1.0",[]]'
}

@test "text stays text, paths are mapped, and another cost is an update" {
  write old '{"kind":"remark","type":"missed","function":"f","file":"/ci/a.c","line":1,"args":[{"value":"{0} [a](b) "},{"key":"Cost","value":"3"}]}'
  sed 's/"3"/"4"/' old | compare old - | emit --format sarif --prefix-map /ci=src |
    jq -r '.runs[0].results[] | .baselineState, .message.text, .locations[0].physicalLocation.artifactLocation.uri' |
    prints 'updated\n{{0}} \\[a\\](b) 4\nsrc/a.c'
}
