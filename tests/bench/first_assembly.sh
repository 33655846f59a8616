#!/bin/sh
# Times each stock form's first assembly of a tiny mesh, at its usual order: the whole run of the
# program, with empty caches of kernels and then again with full ones.
#
#   first_assembly.sh [FORM]...
#
# TYPE names the cells (tet4), and SUMAC_DEVICE the device. The clock needs GNU date or Perl.
set -eu

# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
type=${TYPE:-tet4}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

now() {
  date +%s.%N | grep '\.[0-9]' || perl -MTime::HiRes=time -e 'print time'
}

# data FORM: a material, a state and a boundary condition, so that every usual kernel is built.
data() {
  solid='--set E=1 --set nu=0.3'
  held='--fix u=0@xmin --set pressure=0.1@xmax'
  heated='--set f=1 --set h=1@xmax'
  gas='[1,0.5,0,0,2.5]'
  case $1 in
  mass) ;;
  poisson) echo "$heated --fix u=0@xmin" ;;
  heat) echo "$heated --fix u=0@xmin --state u=x" ;;
  advection-diffusion) echo "$heated --fix u=0@xmin --set velocity=[1,2,3] --state u=x" ;;
  poisson-dg) echo "$heated --set dirichlet=1@xmin --set g=1" ;;
  elasticity | plane-stress) echo "$solid $held" ;;
  elastodynamics | plane-stress-dynamics) echo "$solid $held --set rho=1" ;;
  anisotropic-elasticity) echo "--set C=identity(6) $held" ;;
  thermoelasticity) echo "$solid $held $heated --set alpha=1 --state T=x" ;;
  neohookean) echo "$solid $held --state u=position/10" ;;
  plasticity) echo "$solid $held --set yield_stress=0.01 --set hardening=0.1 --state u=[x,0,0]" ;;
  stokes) echo "$held" ;;
  navier-stokes) echo "$held --state u=[y,0,0]" ;;
  euler) echo "--set far_field=1@xmin --state u=$gas" ;;
  two-fluid) echo "--set far_field=1@xmin --state u1=$gas --state u2=$gas" ;;
  *) die "there are no data for the form $1" ;;
  esac
}

# run FORM: leaves the result in $json, and the wall time in $seconds.
run() {
  cells=2,2,2 own_type=$type
  [ "${1%-dynamics}" != plane-stress ] || cells=2,2 own_type=tri3
  "$sumac" mesh box --cells $cells --type "$own_type" -o "$scratch/box.msh" >/dev/null
  options=$(data "$1")
  start=$(now)
  # shellcheck disable=SC2086 # the options are words
  json=$(XDG_CACHE_HOME=$scratch/$1 SUMAC_CACHE_DIR=$scratch/$1/sumac \
    POCL_CACHE_DIR=$scratch/$1/pocl CUDA_CACHE_PATH=$scratch/$1/cuda \
    "$sumac" assemble "$scratch/box.msh" --form "$1" $options --json)
  seconds=$(calculate %.2f "$(now) - $start")
}

if [ $# -eq 0 ]; then
  for file in "$(dirname "$0")"/../../data/forms/*.form; do
    set -- "$@" "$(basename "$file" .form)"
  done
fi
set -f
echo '| form | unknowns | cold (s) | warm (s) |'
echo '| --- | --- | --- | --- |'
for form; do
  run "$form"
  cold=$seconds
  run "$form"
  echo "| $form | $(value dofs "$json") | $cold | $seconds |"
done
printf '\nOn %s, with %s cells.\n' "$(value device "$json")" "$type"
