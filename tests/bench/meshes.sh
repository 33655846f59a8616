#!/bin/sh
# Makes the benchmark meshes, of about 1 M tet4, 156 k curved tet10 and 262 k hex8 cells.
#
#   meshes.sh FOLDER
#
# GMSH names the program. The published figures used Gmsh 4.15; other versions mesh differently.
set -eu

[ $# -eq 1 ] || { echo "usage: $0 FOLDER" >&2; exit 2; }
here=$(dirname "$0")
folder=$1
mkdir -p "$folder"

# mesh GEOMETRY NAME ORDER SIZE
mesh() {
  "${GMSH:-gmsh}" "$1" -3 -order "$3" -setnumber h "$4" -nt 1 -v 2 -format msh22 -o "$folder/$2.msh"
  echo "$folder/$2.msh"
}

mesh "$here/../../data/meshes/bracket.geo" bracket-tet4 1 0.0174
mesh "$here/../../data/meshes/bracket.geo" bracket-tet10 2 0.033
mesh "$here/plate.geo" plate-hex8 1 0.0189
