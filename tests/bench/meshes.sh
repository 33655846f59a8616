#!/bin/sh
# Makes the benchmark meshes, of about 1 M tet4, 156 k curved tet10 and 262 k hex8 cells.
#
#   meshes.sh FOLDER [small]
#
# `small` gives a tenth of the cells, for trying the scripts.
# GMSH names the program. The published figures used Gmsh 4.15; other versions mesh differently.
set -eu

case $#:${2-} in
1:) tet4=0.0174 tet10=0.033 hex8=0.0189 ;;
2:small) tet4=0.038 tet10=0.074 hex8=0.042 ;;
*) echo "usage: $0 FOLDER [small]" >&2 && exit 2 ;;
esac
here=$(dirname "$0")
folder=$1
mkdir -p "$folder"

# mesh GEOMETRY NAME ORDER SIZE
mesh() {
  "${GMSH:-gmsh}" "$1" -3 -order "$3" -setnumber h "$4" -nt 1 -v 2 -format msh22 -o "$folder/$2.msh"
  echo "$folder/$2.msh"
}

mesh "$here/../../data/meshes/bracket.geo" bracket-tet4 1 "$tet4"
mesh "$here/../../data/meshes/bracket.geo" bracket-tet10 2 "$tet10"
mesh "$here/plate.geo" plate-hex8 1 "$hex8"
