#!/bin/sh
# The shared library exports what the public headers declare, and nothing else.
# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"

library=${top_builddir:?}/.libs/libsumac.so

exports_match_headers() {
  cat "$top_srcdir"/include/*.h "$top_srcdir"/include/sumac/*.h | tr '\n' ' ' | grep -o 'SUMAC_API [a-z][^;(]*(' |
    grep -o 'sumac_[a-z0-9_]*($' | tr -d '(' | sort >"$scratch/declared"
  nm -D --defined-only "$library" | awk '{ print $3 }' | sort >"$scratch/exported"
  [ -s "$scratch/declared" ] && diff "$scratch/declared" "$scratch/exported"
}

if [ -f "$library" ]; then
  ok 'the exported symbols are the public functions' exports_match_headers
else
  skip 'the exported symbols are the public functions' 'no shared library was built'
fi
done_testing
