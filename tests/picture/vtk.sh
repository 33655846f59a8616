#!/bin/sh
# VTK's own reader opens a file of each cell type and order. $PYTHON selects a Python that has vtk.
# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"

python=${PYTHON:-python3}
if ! "$python" -c 'import vtkmodules.vtkIOXML' 2>/dev/null; then
  echo "1..0 # SKIP $python has no vtk; set PYTHON to one that has"
  exit
fi
"${top_builddir:?}/tests/picture/files" "$scratch" >"$scratch/samples" &&
  "$python" "$top_srcdir/tests/picture/vtk_reader.py" <"$scratch/samples"
