# shellcheck shell=sh
# What the benchmarks share. They need no more than a POSIX shell, sed and awk.

sumac=${SUMAC:-build/sumac}

# Figures are for the defaults, unless the caller names a tuning file.
export SUMAC_TUNING="${SUMAC_TUNING:-none}"

die() {
  echo "$0: $*" >&2
  exit 1
}

command -v "$sumac" >/dev/null || die "there is no $sumac; build it, or name the program in SUMAC"

# value KEY JSON: a string or a number of a one-line object.
value() {
  printf '%s\n' "$2" | sed -n -e "s/.*\"$1\": \"\([^\"]*\)\".*/\1/p" -e t \
    -e "s/.*\"$1\": \([^,}]*\).*/\1/p"
}

# calculate FORMAT EXPRESSION
calculate() {
  LC_ALL=C awk "BEGIN { printf \"$1\", ($2) }"
}

# assemble MESH PHYSICS OPTION...: Poisson or elasticity with unit constants, as JSON.
assemble() {
  if [ "$2" = elasticity ]; then
    set -- "$@" --set E=1 --set nu=0.3
  fi
  assemble_mesh=$1
  shift
  "$sumac" assemble "$assemble_mesh" --json --form "$@"
}

# agrees KEY JSON JSON TOLERANCE: whether a number is the same in both, to a relative tolerance.
agrees() {
  [ "$(calculate %d "($(value "$1" "$2") / $(value "$1" "$3") - 1)^2 <= $4^2")" = 1 ]
}
