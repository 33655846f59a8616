#!/bin/sh
# sumac assemble --spy.
# shellcheck source=tests/tools/common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

mesh=$top_srcdir/tests/oracle/tri3.msh

draws_png() {
  "$sumac" assemble "$mesh" --form poisson --spy K.png && [ "$(head -c 4 K.png | tail -c 3)" = PNG ]
}

ignores_the_device_layout() {
  "$sumac" assemble "$mesh" --form poisson --option numbering=caller --spy - >other.png &&
    cmp K.png other.png
}

if grep -q 'define HAVE_PNG' "${top_builddir:?}/config.h"; then
  ok "--spy writes a PNG file" draws_png
  ok "which is the same in any numbering, and on standard output" ignores_the_device_layout
  ok "a full disk is named" \
    exits_with 1 "disk is full" assemble "$mesh" --form poisson --spy /dev/full
else
  ok "--spy names the library that it lacks" \
    exits_with 1 libpng assemble "$mesh" --form poisson --spy K.png
fi
ok "--spy may not share a file" \
  exits_with 2 "both -o and --spy" assemble "$mesh" --form poisson -o K.png --spy K.png

done_testing
