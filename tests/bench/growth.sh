#!/bin/sh
# Measures set-up, memory, and how both grow with the mesh or suffer from a random numbering.
#
#   growth.sh MESH[:FORM[,FORM]...]...
#
# The forms are poisson, elasticity and neohookean; by default the first two. Each mesh is run as a
# binary copy, shuffled, with --refine 1 (whose plan includes refining), and refined beforehand.
# Figures are the least of ROUNDS (3) runs, or of FINE_ROUNDS (2) on refined meshes, and
# a run takes the least of REPEAT (10) assemblies, or of 3. "Set-up" is the plan and the first
# assembly, in runs of their own. In brackets is the ratio, for each cell, to the first row.
#
# OPTIONS go to `sumac assemble`. It needs GNU time, `make benchmarks`, and room in TMPDIR for twelve
# times the mesh. It fails if the copies of a mesh give different matrices.
set -eu

[ $# -ge 1 ] || { echo "usage: $0 MESH[:FORM[,FORM]...]..." >&2; exit 2; }
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
mesh_copy=${MESH_COPY:-$(dirname "$(command -v "$sumac")")/tests/bench/mesh_copy}
[ -x "$mesh_copy" ] || die "there is no $mesh_copy; run make benchmarks, or name it in MESH_COPY"
env time -f %M true 2>/dev/null || die "GNU time is needed, to measure peak memory"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM
set -f

# data FORM
data() {
  solid='--set E=1 --set nu=0.3'
  case $1 in
  poisson) ;;
  elasticity) echo "$solid" ;;
  neohookean)
    echo "$solid --state u=0.05*[sin(2*y)*cos(z)+x^2,sin(2*z)*cos(x)-y^2,sin(2*x)*cos(y)+z^2]"
    ;;
  *) die "there are no data for the form $1" ;;
  esac
}

# run ROW COPY OPTION...: adds a line to the results, and leaves its JSON in $json.
run() {
  row=$1 copy=$2
  shift 2
  # shellcheck disable=SC2086 # the options are words
  json=$(env time -f %M -o "$scratch/peak" "$sumac" assemble "$scratch/$copy.msh" --json \
    --form "$form" $form_data ${OPTIONS-} "$@")
  figures=
  for key in cells read plan assemble device_bytes nnz; do
    figures="$figures $(value $key "$json")"
  done
  echo "$row$figures $(cat "$scratch/peak")" >>"$scratch/results"
}

# Runs of one size follow each other: in a virtual machine, memory that has lain free for a while can
# cost ten times as much to touch.
measure() {
  # The first run also fills the cache of kernels, which raises its peak memory.
  run unused plain
  : >"$scratch/results"
  for _ in $(seq "${ROUNDS:-3}"); do
    run first plain
    run plain plain --repeat "${REPEAT:-10}"
    plain=$json
    run shuffled shuffled --repeat "${REPEAT:-10}"
    agrees frobenius "$json" "$plain" 1e-12 || die "shuffling $mesh changes K of $form"
  done
  for _ in $(seq "${FINE_ROUNDS:-2}"); do
    run refining plain --refine 1 --repeat 3
    checksum=$(value checksum "$json")
    run refined refined --repeat 3
    [ "$(value checksum "$json")" = "$checksum" ] || die "refining $mesh gives two K of $form"
  done
}

tabulate() {
  NAME="$(basename "$mesh"), $form" LC_ALL=C awk '
    function keep(key, figure) {
      if (!(($1, key) in least) || figure < least[$1, key]) least[$1, key] = figure
    }
    function shown(row, key, format) {
      text = sprintf(format, least[row, key])
      if (row == "plain") return text
      return text sprintf(" (%.2f)", least[row, key] / cells[row] / least["plain", key] * cells["plain"])
    }
    function print_row(row, label) {
      if (!(row in cells)) return
      printf "| %s | %d | %s | %s | %s | %s | %s | %s | %.2f |\n", label, cells[row],
        row == "refining" ? "" : shown(row, "read", "%.3f"), shown(row, "plan", "%.3f"),
        row == "plain" ? sprintf("%.3f", least["first", "set-up"]) : "",
        shown(row, "assemble", "%.1f"), shown(row, "peak", "%.0f"), shown(row, "device", "%.0f"),
        least[row, "share"]
    }
    {
      cells[$1] = $2
      keep("read", $3); keep("plan", $4); keep("assemble", 1e3 * $5); keep("set-up", $4 + $5)
      keep("device", $6 / 2^20); keep("share", $6 / (8 * $7)); keep("peak", $8 / 1024)
    }
    END {
      print_row("plain", ENVIRON["NAME"])
      print_row("shuffled", "shuffled")
      print_row("refining", "`--refine 1`")
      print_row("refined", "refined, from a file")
    }' "$scratch/results"
}

echo '| mesh and form | cells | read (s) | plan (s) | set-up (s) | assemble (ms) | host (MiB) | device (MiB) | device / K in doubles |'
echo '| --- | --- | --- | --- | --- | --- | --- | --- | --- |'
for given; do
  mesh=$given forms=poisson,elasticity
  [ -e "$given" ] || [ "$given" = "${given%:*}" ] || mesh=${given%:*} forms=${given##*:}
  "$mesh_copy" "$mesh" "$scratch/plain.msh" 0
  "$mesh_copy" "$mesh" "$scratch/shuffled.msh" 0 shuffled
  [ "${FINE_ROUNDS:-2}" -eq 0 ] || "$mesh_copy" "$mesh" "$scratch/refined.msh" 1
  for form in $(echo "$forms" | tr , ' '); do
    form_data=$(data "$form")
    measure
    tabulate
  done
done
printf '\nOn %s.\n' "$(value device "$json")"
