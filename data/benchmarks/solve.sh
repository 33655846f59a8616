#!/bin/sh
# Solves one of the published benchmarks, whose targets are in targets.tsv.
#
#   solve.sh NAME [OPTION...]    the options go to sumac solve, as in: solve.sh le1 --plot le1.png
#
# The program is $SUMAC, or else sumac. Each mesh was made with Gmsh 4.8: gmsh -3 NAME.geo
set -eu
here=$(dirname -- "$0")
name=${1:?usage: $0 NAME [OPTION...]}
shift

case $name in
  le1) set -- --refine 2 --form plane-stress --set E=210e3 --set nu=0.3 --set thickness=0.1 \
    --set pressure=-10@outer --fix u.x=0@x0 --fix u.y=0@y0 --probe 2,0 "$@" ;;
  le10) set -- --refine 1 --form elasticity --set E=210e3 --set nu=0.3 --set pressure=1@top \
    --fix u.x=0@x0 --fix u.y=0@y0 --fix u.x=0@outer --fix u.y=0@outer --fix u.z=0@midline \
    --probe 2,0,0.3 "$@" ;;
  le11) set -- --refine 1 --form thermoelasticity --set E=210e3 --set nu=0.3 --set alpha=2.3e-4 \
    --fix 'T=sqrt(x^2 + y^2) + z@body' --fix u.x=0@x0 --fix u.y=0@y0 --fix u.z=0@ends \
    --probe 1,0,0 "$@" ;;
  t3) set -- --refine 1 --form heat --set k=35 --set c=440.5 --set rho=7200 --fix u=0@cold \
    --fix 'u=100 * sin(pi * t / 40)@heated' --step 0.25 --end 32 --probe 0.08 "$@" ;;
  t4) set -- --refine 3 --form poisson --set k=52 --set h=750@cooled --fix u=100@hot \
    --probe 0.6,0.2 "$@" ;;
  fv32) set -- --refine 3 --form plane-stress-dynamics --set E=200e9 --set nu=0.3 --set rho=8000 \
    --set thickness=0.05 --fix u=0@root --modes 6 "$@" ;;
  cook) set -- --refine 3 --form plane-stress --set E=1 --set nu=1/3 \
    --set 'traction=[0, 1/16]@loaded' --fix u=0@clamped --probe 48,52 "$@" ;;
  cylinder) set -- --refine 2 --form elasticity --set E=210e3 --set nu=0.3 --set pressure=100@bore \
    --fix u.x=0@x0 --fix u.y=0@y0 --probe 10,0 --probe 20,0 "$@" ;;
  kirsch) set -- --refine 2 --form "$here/kirsch.form" --set E=210e3 --set nu=0.3 --set S=1 \
    --set a=1 --fix u.x=0@x0 --fix u.y=0@y0 --probe 0,1 --probe 1,0 "$@" ;;
  cavity)
    # Each goes before the last, so the probes ascend.
    for y in 0.9766 0.9531 0.8516 0.7344 0.6172 0.5 0.4531 0.2813 0.1719 0.1016 0.0547; do
      set -- --probe "0.5,$y" "$@"
    done
    set -- --refine 2 --form navier-stokes --set mu=0.01 --fix 'u=[1, 0]@lid' --fix u=0@walls \
      --fix p=0@corner "$@" ;;
  *) echo "$0: there is no benchmark called '$name'" >&2; exit 2 ;;
esac
exec "${SUMAC:-sumac}" solve "$here/$name.msh" "$@"
