#!/bin/sh
# Installs peers for peers.py from conda-forge: DOLFINx with Gmsh, and MFEM with its driver.
#
#   peers_setup.sh PREFIX [dolfinx|mfem]...
#
# Each gets an environment of its own in PREFIX, since they need different builds of MPICH. CONDA
# names micromamba, mamba or conda. summation.sh names the packages for PETSc and Tpetra.
set -eu

usage() {
  echo "usage: $0 PREFIX [dolfinx|mfem]..." >&2
  exit 2
}

[ $# -ge 1 ] || usage
conda=${CONDA:-$(command -v micromamba || command -v mamba || command -v conda)} ||
  { echo "$0: this needs micromamba, mamba or conda" >&2; exit 1; }
mkdir -p "$1"
prefix=$(cd "$1" && pwd)
shift
[ $# -gt 0 ] || set -- dolfinx mfem

# create PACKAGE...: the peer's environment, unless it is there.
create() {
  [ -d "$environment/conda-meta" ] ||
    "$conda" create -y -q -p "$environment" --override-channels -c conda-forge "$@"
}

for peer; do
  environment=$prefix/$peer
  case $peer in
  dolfinx) create fenics-dolfinx=0.11 mpich petsc4py gmsh=4.15 python-gmsh scipy c-compiler ;;
  mfem)
    create mfem=4.8 cxx-compiler
    PATH=$environment/bin:$PATH MPICH_CXX=g++ mpicxx -std=c++17 -O3 -march=native -Wall \
      -isystem "$environment/include" "$(dirname "$0")/mfem_assemble.cpp" \
      -o "$environment/bin/mfem_assemble" -L"$environment/lib" -Wl,-rpath,"$environment/lib" \
      -lmfem -lHYPRE -lmetis
    ;;
  *) usage ;;
  esac
  echo "$environment"
done
