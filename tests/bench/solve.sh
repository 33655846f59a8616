#!/bin/sh
# Solves with the default solver on each device, and compares the solutions' bits: 3D Poisson on
# grids with a random right-hand side, and then Poisson and elasticity on any meshes.
#
#   solve.sh [MESH[:REFINEMENTS]]...
#
# A mesh needs the groups `fixed` and `load`, as the brackets have; solve.c gives the method. These
# variables choose the work:
#
#   DEVICES  default "cpu"; "gpu cpu" compares two
#   GRIDS    the N of hex8 grids, by default "16 32 64 128"; 256 needs about 15 GB on the device
#   TETS     the same for tet4 grids, by default "16 32 64"
#   LARGEST  a grid of a larger N is left to the first device; default 128
#   RUNS     the fastest of so many counts, but a grid beyond LARGEST runs once; default 3
#
# `crossed` is the bytes between host and device in each iteration. The exit status is 1 if two
# devices differ, if a hex8 grid takes more than 16 iterations, or if anything near a vector crosses.
set -eu

# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
program=$(dirname "$(command -v "$sumac")")/tests/bench/solve
[ -x "$program" ] || die "there is no $program; run make benchmarks"
devices=${DEVICES:-cpu}
status=0

row() {
  printf '%-28s %-7s %9s %5s %7s %7s %7s %8s %7s %9s  %-16s %s\n' "$@"
}

# compare NAME DEVICES MOST_ITERATIONS ARGUMENT...
compare() {
  name=$1 chosen=$2 most=$3 reference=
  shift 3
  for device in $chosen; do
    if ! result=$(SUMAC_DEVICE=$device "$program" "$@"); then
      echo "$name: FAILED on $device"
      status=1
      continue
    fi
    iterations=$(value iterations "$result") checksum=$(value checksum "$result")
    crossed=$(($(value crossed_bytes "$result") / iterations))
    faults=
    [ "$most" = - ] || [ "$iterations" -le "$most" ] || faults="TOO MANY ITERATIONS "
    [ "$crossed" -le 256 ] || faults="${faults}TOO MUCH CROSSED "
    [ "${reference:-$checksum}" = "$checksum" ] || faults="${faults}DIFFERENT BITS"
    [ -z "$faults" ] || status=1
    row "$name" "$device" "$(value dofs "$result")" "$iterations" "$crossed" \
      "$(value total_s "$result")" "$(value build_s "$result")" "$(value assembly_s "$result")" \
      "$(value setup_s "$result")" "$(value iterations_s "$result")" "$checksum" \
      "${faults:-${reference:+same bits}}"
    reference=${reference:-$checksum}
  done
}

# grid TYPE N MOST_ITERATIONS
grid() {
  if [ "$2" -gt "${LARGEST:-128}" ]; then
    compare "$1 grid, N = $2" "${devices%% *}" "$3" 1 grid "$1" "$2"
  else
    compare "$1 grid, N = $2" "$devices" "$3" "${RUNS:-3}" grid "$1" "$2"
  fi
}

row case device unknowns steps crossed 'all, s' build assembly set-up iterating checksum ''
for n in ${GRIDS-16 32 64 128}; do
  grid hex8 "$n" 16
done
for n in ${TETS-16 32 64}; do
  grid tet4 "$n" -
done
for mesh; do
  case $mesh in *:[0-9]) ;; *) mesh=$mesh:0 ;; esac
  for physics in poisson elasticity; do
    compare "$(basename "${mesh%:?}" .msh):${mesh##*:} $physics" "$devices" - "${RUNS:-3}" \
      "$physics" "${mesh%:?}" "${mesh##*:}"
  done
done
exit $status
