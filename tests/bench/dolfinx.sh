#!/bin/sh
# Times reassembly in DOLFINx and in Sumac on the same cores, and checks that the matrices agree.
#
#   dolfinx.sh MESH...
#
# The `mpirun` and `python` on PATH must have DOLFINx 0.11, petsc4py and Gmsh's module. DOLFINx runs
# a process on each core and reports the fastest of its variants, or of those that VARIANTS_poisson
# and VARIANTS_elasticity list. To use fewer cores, run this under taskset and give PoCL the count.
set -eu

[ $# -ge 1 ] || { echo "usage: $0 MESH..." >&2; exit 2; }
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
repeat=${REPEAT:-15}
status=0

for mesh; do
  for physics in poisson elasticity; do
    variants=$(printenv "VARIANTS_$physics") || variants=
    theirs=$(OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 mpirun -n "$(nproc)" python \
      "$(dirname "$0")/dolfinx_assemble.py" "$mesh" $physics --repeats "$repeat" \
      ${variants:+--variants "$variants"})
    ours=$(assemble "$mesh" $physics --device cpu --repeat "$repeat")
    agreement='equal trace and norm'
    for key in trace frobenius; do
      agrees $key "$ours" "$theirs" 1e-10 || { agreement="DIFFERENT $key" status=1; }
    done
    their_seconds=$(value reassemble_s "$theirs")
    our_seconds=$(value assemble "$ours")
    echo "$(basename "$mesh") $physics: $(calculate %.1f "$their_seconds / $our_seconds") times faster," \
      "$agreement"
    printf '  DOLFINx %8s ms, set-up %s s (%s)\n' "$(calculate %.1f "1e3 * $their_seconds")" \
      "$(calculate %.2f "$(value setup_s "$theirs")")" "$(value variant "$theirs")"
    printf '  Sumac   %8s ms, set-up %s s\n' "$(calculate %.1f "1e3 * $our_seconds")" \
      "$(calculate %.2f "$(value plan "$ours") + $our_seconds")"
  done
done
exit $status
