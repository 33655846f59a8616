# shellcheck shell=sh
# What the tests of the program share. They run in $scratch/work, so that messages have short paths.

# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"
mkdir "$scratch/work" "$scratch/no-drivers" && cd "$scratch/work" || exit 1

# json_holds FILTER ARGUMENT...: sumac --json prints one object, for which the jq FILTER is true.
json_holds() {
  json_filter=$1
  shift
  "$sumac" "$@" --json >"$scratch/stdout" || return 1
  cat "$scratch/stdout"
  jq -es "def near(\$value): (. - \$value | fabs) <= 1e-12 * (\$value | fabs);
    length == 1 and (.[0] | $json_filter)" "$scratch/stdout"
}

# prints PATTERN ARGUMENT...: sumac succeeds, and a line of its output matches.
prints() {
  prints_pattern=$1
  shift
  "$sumac" "$@" >"$scratch/stdout" && cat "$scratch/stdout" &&
    grep -qE -e "$prints_pattern" "$scratch/stdout"
}

# without_devices COMMAND...: runs it where the OpenCL loader finds no driver.
without_devices() (
  unset OCL_ICD_FILENAMES
  OCL_ICD_VENDORS=$scratch/no-drivers
  export OCL_ICD_VENDORS
  "$@"
)

# with_file_limit BLOCKS COMMAND...: runs it as if the disk were full past that size of file.
with_file_limit() (
  ulimit -f "$1" && shift && "$@"
)

# still_earlier FILE...: each holds the word "earlier", and no temporary file is left.
still_earlier() {
  for earlier_file; do
    [ "$(cat "$earlier_file")" = earlier ] || return 1
  done
  ! find . -name '.?*' | grep .
}

# ok_if_full_device DESCRIPTION COMMAND...
ok_if_full_device() {
  if [ -c /dev/full ]; then ok "$@"; else skip "$1" "no /dev/full"; fi
}

# slow_ok DESCRIPTION COMMAND...: for a case that builds kernels of its own.
slow_ok() {
  if [ -n "${SUMAC_TEST_FULL-}" ]; then ok "$@"; else skip "$1" "only in make check-full"; fi
}

# fails_to_print ARGUMENT...: sumac notices that its standard output is full.
fails_to_print() {
  "$sumac" "$@" >/dev/full 2>"$scratch/stderr"
  [ $? -eq 1 ] && grep 'sumac: standard output: cannot write: No space' "$scratch/stderr"
}

# is_built_with LIBRARY: an optional one, such as PNG.
is_built_with() {
  grep -q "^#define HAVE_$1 1" "${top_builddir:?}/config.h"
}

# ok_if_built LIBRARY OK DESCRIPTION COMMAND...
ok_if_built() {
  if is_built_with "$1"; then
    shift && "$@"
  else
    skip "$3" "built without $1"
  fi
}
