#!/bin/sh
# The published benchmarks are within their tolerances, and errors fall at their rates.
# shellcheck source=tests/tools/common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

benchmark() { sh "$top_srcdir/tests/analysis/benchmark_table.sh" "$@"; }
rates() { sh "$top_srcdir/tests/analysis/rate_table.sh" "$@"; }

for name in $(sed 1d "$top_srcdir/data/benchmarks/targets.tsv" | cut -f 1 | uniq); do
  case $name in
    t3 | t4) ok "$name" benchmark "$name" ;;
    fv32) ok_if_built ARPACK slow_ok "$name" benchmark "$name" ;;
    *) slow_ok "$name" benchmark "$name" ;;
  esac
done

# The program with a conductivity that is 4% too low.
# shellcheck disable=SC2016 # the text of a script
printf '#!/bin/sh\nexec "$REAL_SUMAC" "$@" --set k=50\n' >wrong && chmod +x wrong
misses() {
  ! REAL_SUMAC=$sumac SUMAC=./wrong sh "$top_srcdir/tests/analysis/benchmark_table.sh" t4 >table &&
    grep MISSED table
}
ok "a wrong answer is a miss" misses

for method in continuous penalty; do
  for type in tri3 quad4 tet4 hex8; do
    slow_ok "rate p + 1 at orders 1 to 4: $method, $type" rates "$method" "$type"
  done
done

done_testing
