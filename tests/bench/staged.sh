#!/bin/sh
# Times the reassembly of forms that take the staged back-end, on boxes of tetrahedra.
#
#   staged.sh [SCALE [OPTION]...]
#
# SCALE multiplies the boxes' divisions; 3 suits a GPU. The options go to `sumac assemble`. If the
# `python` on PATH has DOLFINx 0.11, that assembles the same K with a process on each core, and the
# norms must agree. Sumac's time includes F.
set -eu

# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
scale=${1:-1}
[ $# -eq 0 ] || shift
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
has_peer=true
python -c 'import dolfinx' 2>/dev/null || has_peer=false
status=0

while read -r form order divisions state; do
  n=$((divisions * scale))
  "$sumac" mesh box --cells "$n,$n,$n" --type tet4 -o "$folder/box.msh" >/dev/null
  ours=$(assemble "$folder/box.msh" "$form" --order "$order" ${state:+--state "$state"} \
    --repeat "${REPEAT:-10}" "$@")
  line="$form of order $order, $(value cells "$ours") cells:"
  line="$line $(calculate %.2f "1000 * $(value assemble "$ours")") ms, $(value checksum "$ours")"
  if $has_peer && [ "$form" != euler ]; then
    theirs=$(OMP_NUM_THREADS=1 mpirun -n "$(nproc)" python "$(dirname "$0")/dolfinx_staged.py" \
      "$form" "$order" "$n" </dev/null)
    line="$line; DOLFINx $(calculate %.0f "1000 * $(value assemble "$theirs")") ms"
    agrees frobenius "$ours" "$theirs" 1e-10 || { line="$line, DIFFERENT norm" status=1; }
  fi
  echo "$line"
done <<'CASES'
poisson 2 20
poisson 3 20
poisson-dg 1 20
poisson-dg 2 12
navier-stokes 2 12 u=[1,1,1]
euler 1 12 u=[1,x,0,0,3]
CASES
exit $status
