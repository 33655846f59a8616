#!/bin/sh
# Times the library's parts on one device. `make -C build benchmarks` builds the programs.
#
#   library.sh [small|medium|large [PROGRAM]...]
#
# The programs are vectors, matrix_product, loops, updates and element_code, by default all. The
# device is SUMAC_DEVICE, by default Sumac's choice, and BUILD names the build folder. `small` only
# shows that they run. `medium`, the default, needs about 2 GB of the device's memory, and `large`,
# which is for a GPU, about 10 GB.
set -eu

usage() {
  echo "usage: $0 [small|medium|large [PROGRAM]...]" >&2
  exit 2
}

top=$(dirname "$0")/../..
programs=${BUILD:-$top/build}/tests/bench

# A vector's entries, the cells along a cube's edge, and the refinements of the sample mesh.
case ${1:-medium} in
  small) entries=100000 side=8 levels=0 ;;
  medium) entries=20000000 side=48 levels=2 ;;
  large) entries=100000000 side=96 levels=3 ;;
  *) usage ;;
esac
[ $# -eq 0 ] || shift
[ $# -gt 0 ] || set -- vectors matrix_product loops updates element_code
status=0

# run PROGRAM ARGUMENT...: a failure does not stop the others.
run() {
  echo "== $*"
  program=$programs/$1
  shift
  if [ ! -x "$program" ]; then
    echo "$0: there is no $program; run make benchmarks, or name the build folder in BUILD" >&2
    exit 1
  fi
  "$program" "$@" || status=1
  echo
}

for name; do
  case $name in
    vectors | loops) run "$name" $entries ;;
    matrix_product) run "$name" $side ;;
    updates) run "$name" tet4 $side poisson && run "$name" hex8 $side elasticity ;;
    element_code) run "$name" "$top/data/meshes/bracket.msh" $levels ;;
    *) usage ;;
  esac
done
exit $status
