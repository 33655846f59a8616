#!/bin/sh
# The examples check their own results, and say so by their exit status.
# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"

cd "$scratch" || exit
for source in "$top_srcdir"/examples/*.c "$top_srcdir"/examples/*.f90; do
  name=${source##*/}
  if [ "${name##*.}" = f90 ] && [ "${FC-}" = no ]; then
    skip "$name" 'the Fortran module was not built'
  else
    ok "$name" "${top_builddir:?}/examples/${name%.*}"
  fi
done
done_testing
