#!/bin/sh
# Times the summation of given element matrices in PETSc, Tpetra and Sumac on the same cores, and
# checks that the matrices agree.
#
#   summation.sh [N]
#
# The mesh is a block of N x N x N hex8 cells (64 by default) with one unknown a node. Nodes, cells
# and a cell's own nodes count from 0 with x fastest, and entry (a, b) of cell e is
# 1 / (1 + (e + 3a + 5b) mod 7). Set-up is the pattern, the allocation and the first sum, with warm
# kernel caches. A re-sum replaces the values from host memory, and is the least of ten. Each
# figure is the least over TURNS turns (2), in each of which every driver is launched twice. The
# peers run on one process and on one for each core. Open MPI pins those, and PoCL is told to pin
# its threads; to use fewer cores, run this under taskset with POCL_AFFINITY=0 and give PoCL the
# count.
#
# Sumac's driver links the static library of the build folder that holds $SUMAC. On Debian the peers
# need libpetsc-real-dev and libtrilinos-{tpetra,teuchos,kokkos,kokkos-kernels}-dev. The drivers are
# kept in the folder DRIVERS, if that is set.
set -eu

[ $# -le 1 ] || { echo "usage: $0 [N]" >&2; exit 2; }
here=$(dirname "$0")
# shellcheck source=tests/bench/common.sh
. "$here/common.sh"
size=${1:-64}
library=$(dirname "$sumac")/.libs/libsumac.a
[ -f "$library" ] || die "there is no $library"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
drivers=${DRIVERS:-$work}

build_drivers() {
  mkdir -p "$drivers"
  ${CC:-cc} -O2 -I"$here/../../include" -o "$drivers/sumac_sum" "$here/sumac_sum.c" "$library" \
    -lOpenCL -lm -pthread
  # shellcheck disable=SC2046
  [ -x "$drivers/petsc_coo" ] || mpicc -O3 -march=native -o "$drivers/petsc_coo" \
    "$here/petsc_coo.c" $(pkg-config --cflags --libs PETSc) -lm
  [ -x "$drivers/tpetra_sum" ] || mpicxx -std=c++14 -O3 -march=native -DNDEBUG \
    -isystem /usr/include/trilinos -o "$drivers/tpetra_sum" "$here/tpetra_sum.cpp" \
    -ltrilinos_tpetra -ltrilinos_teuchoscomm -ltrilinos_teuchosparameterlist \
    -ltrilinos_teuchoscore -ltrilinos_kokkoscore
}

# launch FILE COMMAND...: adds two of a driver's lines to a file of results. A virtual machine may
# hand free memory back to its host, so the first set-up depends on which program ran before it.
launch() {
  file=$work/$1
  shift
  for _ in first second; do
    "$@" >>"$file" 2>"$work/errors" || die "$* failed: $(cat "$work/errors")"
  done
}

# least KEY FILE...
least() {
  key=$1
  shift
  value "$key" "$(cat "$@")" | LC_ALL=C sort -n | head -n 1
}

# report FILE: prints its figures, and fails unless each launch had the first peer's invariants.
report() {
  printf '%-24s %9s %10s\n' "$(basename "$1" | cut -d . -f 2)" \
    "$(calculate %.3f "$(least setup_s "$1")")" "$(calculate %.1f "1e3 * $(least resum_s "$1")")"
  while read -r line; do
    for key in nnz trace frobenius; do
      agrees $key "$line" "$reference" 1e-12 || die "$key differs between $line and $reference"
    done
  done <"$1"
}

build_drivers
export SUMAC_DEVICE="${SUMAC_DEVICE:-cpu}" OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
export POCL_AFFINITY="${POCL_AFFINITY:-1}"
cores=$(env -u OMP_NUM_THREADS nproc)
launch warming "$drivers/sumac_sum" "$size" cells host
for _ in $(seq "${TURNS:-2}"); do
  for processes in $(printf '1\n%s\n' "$cores" | uniq); do
    launch "peer.PETSc COO on $processes" mpirun -n "$processes" "$drivers/petsc_coo" "$size"
    launch "peer.Tpetra on $processes" mpirun -n "$processes" "$drivers/tpetra_sum" "$size"
  done
  for input in cells triplets; do
    launch "own.Sumac, $input" "$drivers/sumac_sum" "$size" $input host
  done
done

reference=$(head -n 1 "$work/peer.PETSc COO on 1")
printf '%-24s %9s %10s\n' "N = $size, $cores cores" 'set-up, s' 're-sum, ms'
for results in "$work"/peer.* "$work"/own.*; do
  report "$results"
done
echo "All have nnz $(value nnz "$reference"), trace $(value trace "$reference")" \
  "and norm $(value frobenius "$reference")."
for input in cells triplets; do
  own="$work/own.Sumac, $input"
  echo "$input: against the best of the peers, re-summing is" \
    "$(calculate %.2f "$(least resum_s "$work"/peer.*) / $(least resum_s "$own")") times as fast," \
    "and set-up $(calculate %.2f "$(least setup_s "$work"/peer.*) / $(least setup_s "$own")") times"
done
