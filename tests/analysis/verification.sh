#!/bin/sh
# The published benchmarks are within their tolerances, and errors fall at their rates.
# shellcheck source=tests/tools/common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

benchmark() { sh "$top_srcdir/tests/analysis/benchmark_table.sh" "$@"; }
rates() { sh "$top_srcdir/tests/analysis/rate_table.sh" "$@"; }

for name in $(sed 1d "$top_srcdir/data/benchmarks/targets.tsv" | cut -f 1 | uniq); do
  case $name in
    fv32) ok_if_built ARPACK ok "$name" benchmark "$name" ;;
    *) ok "$name" benchmark "$name" ;;
  esac
done

# with_options OPTIONS NAME: the benchmark, by a program that adds those to its command line.
# shellcheck disable=SC2016 # the text of a script
with_options() {
  printf '#!/bin/sh\nexec "$REAL_SUMAC" "$@" %s\n' "$1" >altered && chmod +x altered &&
    REAL_SUMAC=$sumac SUMAC=./altered sh "$top_srcdir/tests/analysis/benchmark_table.sh" "$2"
}

# The others are solved iteratively in any build.
slow_ok "cavity without a direct solve" with_options '--solver gmres' cavity

misses() { ! with_options '--set k=50' t4 >table && grep MISSED table; }
ok "a conductivity that is 4% too low is a miss" misses

for type in tri3 quad4 tet4 hex8; do
  slow_ok "rate p + 1 at orders 1 to 4, on $type" rates continuous "$type"
done
for type in tri3 quad4; do
  slow_ok "and by interior penalty, on $type" rates penalty "$type"
done

done_testing
