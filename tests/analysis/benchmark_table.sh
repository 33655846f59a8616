#!/bin/sh
# Prints the published benchmarks' table in docs/verification.md, or the rows of those named. Fails
# if a value is outside its tolerance. The program is $SUMAC, or else build/sumac.
set -eu
top=$(dirname -- "$0")/../..
inputs=$top/data/benchmarks
export SUMAC="${SUMAC:-$top/build/sumac}" LC_ALL=C
tab=$(printf '\t')

# rows NAME: problem, quantity, target, tolerance, value and unknowns, for each of its targets.
rows() {
  summary=$(sh "$inputs/solve.sh" "$1" --json </dev/null) || return
  grep "^$1$tab" "$inputs/targets.tsv" | while IFS=$tab read -r _ problem quantity place target tolerance; do
    printf '%s\t' "$problem" "$quantity" "$target" "$tolerance"
    printf '%s\n' "$summary" | jq -r "[$place, .dofs] | @tsv"
  done
}

judge() {
  awk -F '\t' '{
    error = $5 - $3
    unit = ""
    if ($4 ~ /%$/) { error *= 100 / $3; unit = " %" }
    is_within = $5 != "" && error <= $4 + 0 && -error <= $4 + 0
    misses += !is_within
    printf "| %s | %s | %s | %s | %.6g | %+.2g%s%s | %g%s |\n", NR == 1 ? $1 : "", NR == 1 ? $6 : "",
      $2, $3, $5, error, unit, is_within ? "" : " MISSED", $4, unit
  } END { exit NR == 0 || misses > 0 }'
}

# shellcheck disable=SC2046 # a list of names
[ $# -gt 0 ] || set -- $(sed 1d "$inputs/targets.tsv" | cut -f 1 | uniq)
echo '| problem | unknowns | quantity | target | Sumac | difference | tolerance |'
echo '| --- | ---: | --- | ---: | ---: | ---: | ---: |'
status=0
for name; do
  rows "$name" | judge || status=1
done
exit $status
