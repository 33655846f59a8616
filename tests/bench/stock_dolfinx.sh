#!/bin/sh
# Times reassembly of K and F for three stock forms, in DOLFINx and in Sumac on the same cores, and
# checks that the matrices have one norm.
#
#   stock_dolfinx.sh MESH [FORM]...
#
# The mesh has tet4 cells. The `mpirun` and `python` on PATH must have DOLFINx 0.11 and Gmsh's
# module. DOLFINx differentiates plain UFL, as Sumac does its forms; a tangent by hand can be faster.
set -eu

[ $# -ge 1 ] || { echo "usage: $0 MESH [FORM]..." >&2; exit 2; }
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
mesh=$1
shift
[ $# -ge 1 ] || set -- neohookean navier-stokes poisson-dg
motion='[sin(2*y)*cos(z)+x^2,sin(2*z)*cos(x)-y^2,sin(2*x)*cos(y)+z^2]'
status=0
set -f

for form; do
  case $form in
  neohookean) order=1 data="--set E=1 --set nu=0.3 --state u=0.05*$motion" ;;
  navier-stokes) order=2 data="--set mu=0.1 --set rho=2 --state u=$motion --state p=x*y" ;;
  poisson-dg) order=1 data="--set k=2 --set f=3 --set dirichlet=1 --set g=0.5 --state u=0" ;;
  *) die "DOLFINx has no $form here" ;;
  esac
  theirs=$(OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 mpirun -n "$(nproc)" python \
    "$(dirname "$0")/../stock/record_dolfinx.py" --time "$mesh" "$form" $order)
  # shellcheck disable=SC2086 # the data are words
  ours=$(assemble "$mesh" "$form" --order $order $data --device cpu --repeat 3)
  agreement='equal norm'
  agrees frobenius "$ours" "$theirs" 1e-10 || { agreement='DIFFERENT norm' status=1; }
  echo "$form, $(value dofs "$ours") unknowns:" \
    "DOLFINx $(calculate %.1f "1e3 * $(value assemble "$theirs")") ms," \
    "Sumac $(calculate %.1f "1e3 * $(value assemble "$ours")") ms, $agreement"
done
exit $status
