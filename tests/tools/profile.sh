#!/bin/sh
# sumac assemble --timers and --trace.
# shellcheck source=tests/tools/common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

"$sumac" mesh box --cells 2 --type line2 -o line.msh
ok "--timers and --trace leave --json alone" json_holds '.trace | near(8)' \
  assemble line.msh --form poisson --repeat 3 --timers --trace trace.json

"$sumac" assemble line.msh --form poisson --timers >/dev/null 2>timers.txt
for row in 'timer' '  plan' ' *\(remainder\)' 'by name' 'kernel' 'to device' 'to host' 'busy' 'idle' \
  "the matrix's values"; do
  ok "--timers has the row '$row'" grep -E "^$row  " timers.txt
done

# trace_holds FILTER: true of the trace's slices, each with its end, in nanoseconds.
trace_holds() {
  jq -e "[.traceEvents[] | select(.ph == \"X\") | .ts = (.ts * 1000 | round) |
    .end = .ts + (.dur * 1000 | round)] | $1" trace.json
}

ok "nothing was lost from the trace" jq -e '.otherData.lost_slices == 0' trace.json
ok "the host and the device have tracks of their own" trace_holds \
  'group_by(.tid) | map(map(.cat) | unique) == [["host"], ["device"], ["device"]]'
# shellcheck disable=SC2016 # jq's variables
ok "slices on a track nest or follow each other" trace_holds '. as $all | all(. as $a | $all |
  all(.tid != $a.tid or .ts <= $a.ts or .ts >= $a.end or .end <= $a.end))'
# shellcheck disable=SC2016
ok "the kernels of the assemblies lie within the host's wait for them" trace_holds '
  (.[] | select(.name == "assembly")) as $wait |
  map(select(.cat == "device" and .args == null and .ts >= $wait.ts and .end <= $wait.end)) |
  length >= 3'

ok "a trace may not replace the mesh" exits_with 2 "--trace would overwrite the mesh" \
  assemble line.msh --form poisson --trace line.msh
ok "nor share standard output" exits_with 2 "both --json and --trace" \
  assemble line.msh --form poisson --trace - --json

done_testing
