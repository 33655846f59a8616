#!/bin/sh
# Repeats the published studies, and leaves NAME.json and NAME.svg of `sumac bench` for each.
#
#   studies.sh FOLDER [NAME]...
#
#   strong    elasticity on tet4 cells, on 1, 2, 4, ... cores: the published size, and 8 times that
#   weak      the same, with the published size for each core
#   size      the same on all cores, from the published size up to 64 times that
#   size-gpu  that on the GPU, if there is one
#   euler     one residual of the Euler form of order 4, on one core, and on the GPU or else all cores
#
# CELLS replaces the published size, and CORES the machine's count.
set -eu

usage() {
  echo "usage: $0 FOLDER [strong|weak|size|size-gpu|euler]..." >&2
  exit 2
}

case ${1:--} in -*) usage ;; esac
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
folder=$1
shift
mkdir -p "$folder"
devices=$("$sumac" devices)
cells=${CELLS:-9840}
status=0

# A driver may count cores that this process cannot use.
cores=${CORES:-$(printf '%s\n' "$devices" | awk -v most="$(nproc)" '
  $1 == "type" && $2 == "cpu," { print $3 < most ? $3 : most; exit }')}
[ -n "$cores" ] || die "there is no CPU device"
counts=$(awk -v cores="$cores" 'BEGIN { for (n = 1; n < cores; n *= 2) printf "%d,", n; print cores }')
gpu=$(printf '%s\n' "$devices" | awk '$1 == "type" && $2 == "gpu," { print "gpu"; exit }')
sizes=$cells,$((4 * cells)),$((16 * cells)),$((64 * cells))

# study OPTION...: a failure does not stop the others.
study() {
  if "$sumac" bench "$@" --json --plot "$folder/$name.svg" >"$folder/$name.json"; then
    echo "$folder/$name.svg"
  else
    status=1
  fi
}

strategies() {
  study --case tet4-elasticity --strategy tiled,atomic,globalnz,rank,rank:packing=lpt \
    --strategy rank:grouping=off,rank:packing=lpt:grouping=off "$@"
}

euler() {
  study --case euler-residual --cells 1600,10000,40000 --strategy tiled "$@"
}

[ $# -gt 0 ] || set -- strong weak size ${gpu:+size-gpu} euler
for name; do
  case $name in
  strong) strategies --device cpu --compute-units "$counts" --cells "$cells,$((8 * cells))" ;;
  weak) strategies --device cpu --compute-units "$counts" --cells "$cells" --weak ;;
  size) strategies --device cpu --compute-units "$cores" --cells "$sizes" ;;
  size-gpu) strategies --device gpu --cells "$sizes" ;;
  euler)
    if [ -n "$gpu" ] || [ "$cores" -eq 1 ]; then
      euler --device "cpu${gpu:+,gpu}" --compute-units 1
    else
      euler --device cpu --compute-units "1,$cores"
    fi
    ;;
  *) usage ;;
  esac
done
exit $status
