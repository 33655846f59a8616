#!/bin/sh
# sumac bench: the structure and arithmetic of its reports, never a speed.
# shellcheck source=tests/tools/common.sh
# shellcheck disable=SC2016 # jq's variables
. "${top_srcdir:?}/tests/tools/common.sh"

# holds FILTER: true of the one object in results.json.
holds() {
  jq -es "def near(\$value): (. - \$value | fabs) <= 1e-9 * (\$value | fabs);
    length == 1 and (.[0] | $1)" results.json || { cat results.json; false; }
}

# bench ARGUMENT...: leaves results.json and plot.svg.
bench() {
  "$sumac" bench --repeat 2 --json --plot plot.svg "$@" >results.json
}

# counts XPATH NUMBER: plot.svg is well formed, and has that many such nodes.
counts() {
  [ "$(sed 's/ xmlns="[^"]*"//' plot.svg | xmllint --xpath "count($1)" -)" = "$2" ] &&
    ! grep -E '[" ,M-](nan|inf)' plot.svg
}

# Markup, a control character, a byte that is no UTF-8, and U+FFFF.
odd=$(printf '<a&"\001\377\357\277\277>.msh')
"$sumac" mesh box --cells 4 --type line2 -o line.msh
"$sumac" mesh box --cells 2 --type line2 -o "$odd"
"$sumac" assemble line.msh --form poisson --set k=3 --json >assembled.json

ok "two meshes by two strategies" \
  bench line.msh "$odd" --form poisson --set k=3 --strategy tiled,tiled:layout=csr
ok "come in order" holds '[.runs[] | [.cells, .strategy]] ==
  [[4, "tiled"], [4, "tiled:layout=csr"], [2, "tiled"], [2, "tiled:layout=csr"]]'
ok "and agree mesh by mesh" holds \
  '.agree and [.runs[].agreement] == ["reference", "same bits", "reference", "same bits"]'
ok "with sumac assemble too" holds "$(cat assembled.json)"' as $assembled | .runs[0] |
  .checksum == $assembled.checksum and .nnz == 13 and .dofs == 5 and (.norm | near($assembled.frobenius))'
ok "the floor counts indices, coordinates and values" holds \
  '.runs[0] | .value_bytes == 13 * 8 and .floor_bytes == 4 * 2 * 4 + 5 * 8 + 13 * 8'
ok "the rates follow from the times" holds '.devices[0].copy_bytes_per_second as $copy |
  .devices[0].fma_per_second > 0 and (.runs | all(. as $run |
    (.cells_per_second | near($run.cells / $run.seconds.assemble)) and
    (.seconds.floor | near($run.floor_bytes / $copy)) and
    (.floor_multiple | near($run.seconds.assemble / $run.seconds.floor))))'
ok "the stages add up to the plan, without its builds" holds '.runs | all(. as $run |
  .stages | has("pattern") and (has("build") | not) and all(. >= 0) and (add | near($run.seconds.plan)))'
ok "the kernels are those of one assembly" holds '.runs[0] | . as $run |
  [.kernels[] | [.name, .count, .group_size > 0]] == [["sum_tiles", 1, true]] and
  .seconds.first_phase == .kernels[0].seconds and .seconds.second_phase == 0'
ok "the plot has a bar for each run" counts '//rect[@x]' 4
ok "and a file's name stays text" counts "//text[starts-with(., '<a&\"')]" 1

"$sumac" bench line.msh --form poisson --set k=3 --strategy tiled --repeat 1 --refine 0,2 \
  --plot plot.svg >table.txt
ok "the table has the checksum" grep -E "^  tiled +4 .* $(jq -r .checksum assembled.json)\$" table.txt
ok "and the refined mesh" grep -E '^  tiled +16 ' table.txt
ok "several sizes give lines" counts "//polyline[contains(@points, ' ')]" 5

differs() {
  ! bench line.msh --form mass --strategy tiled,tiled:quadrature=0 2>errors.txt &&
    grep 'the result of tiled:quadrature=0 on .* differs' errors.txt &&
    holds '.agree == false and .runs[1].agreement == "different"'
}
slow_ok "another matrix fails the run" differs

phases() {
  bench --form poisson --type line2 --cells 20 --set f=1 --strategy atomic,rank,globalnz,rank:precision=single &&
    holds '.runs | (map(.agreement) | .[1:] == ["reference", "same bits", "round-off"]) and
      map(.seconds.second_phase > 0) == [false, true, true, true] and .[3].value_bytes == 61 * 4 and
      all(. as $run | [.kernels[].seconds] | add | near($run.seconds | .first_phase + .second_phase))'
}
slow_ok "inexact runs are compared with an exact one, and two phases are told apart" phases

skips() {
  bench --form poisson --type line2 --cells 4 --refine 32,0 --strategy tiled &&
    holds '.agree and (.runs | (.[0] | has("skipped") and (has("checksum") | not)) and .[1].cells == 4)'
}
slow_ok "a run that does not fit is reported, and the next goes on" skips
slow_ok "but it fails if none fits" exits_with 1 "no run fits: " \
  bench line.msh --form poisson --strategy tiled --memory-limit 1

residual() {
  bench --case euler-residual --cells 6 --order 1 --strategy tiled &&
    holds '.runs[0] | .cells == 6 and .nnz == 0 and .dofs == 6 * 4 * 4 and .norm > 0 and
      .value_bytes == 8 * .dofs and (has("agreement") | not)'
}
slow_ok "a residual has no matrix" residual

table() {
  bench --case table --cells 48 --strategy tiled && holds '[.runs[].cells] == [48, 48, 48, 48, 48, 48]'
}
slow_ok "the table's six cases" table

weak() {
  bench --form poisson --type line2 --cells 10 --weak --device cpu --compute-units 1,2 --strategy tiled &&
    holds '[.devices[].compute_units] == [1, 2] and [.runs[] | [.device, .cells]] == [[0, 10], [1, 20]]' &&
    counts "//text[. = 'Speed-up']" 1
}
if "$sumac" devices --json | jq -e 'any(.devices[]; .type == "cpu" and .compute_units > 1)' >/dev/null; then
  slow_ok "weak scaling grows the box" weak
else
  skip "weak scaling grows the box" "no CPU device of two cores"
fi

# refuses STATUS MESSAGE ARGUMENT...: before it needs a device.
refuses() {
  refused_status=$1 refusal=$2
  shift 2
  ok "bench $*" without_devices exits_with "$refused_status" "$refusal" bench "$@"
}
refuses 2 "a MESH needs --form" line.msh
refuses 2 "--type needs --form" --type hex8
refuses 2 "--type is for a box" line.msh --form poisson --type hex8
refuses 2 "for the standard cases" --form poisson --case table
refuses 2 "the cases are table, tet4-poisson" --case tet5
refuses 2 "strategy must be tiled" --strategy tiled,quick
refuses 2 "packing must be" --strategy rank:packing=tight
refuses 2 "OPTION=VALUE after a colon, not 'lpt'" --strategy rank:lpt
refuses 2 "--strategy has an empty item" --strategy rank,
refuses 2 "--strategy has 'rank' twice" --strategy rank --strategy rank
refuses 2 "from --strategy, not from --option" --option strategy=rank
refuses 2 "--cells takes a whole number" --cells 10,0
refuses 2 "a mesh file takes --refine" line.msh --form poisson --cells 10
refuses 2 "--weak needs --compute-units" --weak
refuses 2 "both --json and --plot" --json --plot -
refuses 2 "--plot would overwrite the mesh" "$scratch/work/plot.svg" line.msh --form poisson --plot line.msh
refuses 1 "./bracket-tet4.msh: cannot read" --meshes .
refuses 1 "is not a plain file" /dev/null --form poisson
refuses 1 "none/plot.svg: cannot write" --plot none/plot.svg

done_testing
