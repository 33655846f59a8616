#!/bin/sh
# Checks and times a GPU: the cases of cases.tsv, refined once, against the floor and the CPU's bits.
#
#   device.sh [FOLDER] [OPTION]...
#
# FOLDER holds the meshes of meshes.sh; without it, boxes of about their sizes serve. The options,
# such as --strategy atomic, go to `sumac bench`. The device is SUMAC_DEVICE, by default the GPU, and
# is compared with REFERENCE_DEVICE, by default the CPU; each needs about 8 GB, or an eighth of that
# with REFINE=0. The exit status is 1 unless every case gave the same bits on both. A missed target
# is only marked.
set -eu

here=$(dirname "$0")
# shellcheck source=tests/bench/common.sh
. "$here/common.sh"
folder=
case ${1:--} in -*) ;; *) folder=$1 && shift ;; esac
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
status=0

# summarise CASE FLOOR MEMORY: the row of `tiled` on the second device, beside those targets.
summarise() {
  LC_ALL=C awk -v name="$1" -v floor="$2" -v memory="$3" '
    function against(value, most) {
      return most == "-" ? "" : "(" most (value <= most + 0 ? ": met)" : ": MISSED)")
    }
    $1 == "tiled" && $2 == 1 && !found++ && $3 != "does" {
      verdict = $10 == "same" ? "same bits" : $10 == "different" ? "DIFFERENT" : "NOT COMPARED"
      printf "%-17s %9d %9s %8s %-13s %8s %-13s %s\n", name, $3, $4, $6, against($6, floor), $8,
        against($8, memory), verdict
    }
    END {
      if (!verdict)
        printf "%-17s DID NOT RUN\n", name
      exit verdict != "same bits"
    }' "$work/tables"
}

grep -v -e '^#' -e '^case' "$here/cases.tsv" >"$work/cases"
while read -r name _ cells _ _ _ floor memory _; do
  mesh=--cells=$cells
  [ -z "$folder" ] || mesh=--meshes=$folder
  "$sumac" bench --case "$name" "$mesh" --refine "${REFINE:-1}" --strategy tiled --repeat 20 \
    --device "${REFERENCE_DEVICE:-cpu},${SUMAC_DEVICE:-gpu}" "$@" </dev/null >"$work/tables" || status=$?
  [ -s "$work/tables" ] || exit $status
  cat "$work/tables"
  echo
  summarise "$name" "$floor" "$memory" >>"$work/summary" || status=1
done <"$work/cases"

printf '%-17s %9s %9s %8s %-13s %8s %s\n' case cells ms 'x floor' '(at most)' 'x values' '(at most)'
cat "$work/summary"
exit $status
