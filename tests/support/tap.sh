# shellcheck shell=sh
# The Test Anything Protocol for shell tests, which source this file. It gives them $sumac, the
# program under test, and $scratch, a folder that is removed at the end.

: "${top_srcdir:?run the tests through make check}"
sumac=${SUMAC:?run the tests through make check}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tap_count=0

# ok DESCRIPTION COMMAND...: passes if the command succeeds.
ok() {
  tap_description=$1
  shift
  tap_count=$((tap_count + 1))
  if "$@" >"$scratch/tap.log" 2>&1; then
    echo "ok $tap_count - $tap_description"
  else
    echo "not ok $tap_count - $tap_description"
    sed 's/^/# /' "$scratch/tap.log"
  fi
}

# skip DESCRIPTION REASON
skip() {
  tap_count=$((tap_count + 1))
  echo "ok $tap_count - $1 # SKIP $2"
}

# exits_with STATUS TEXT ARGUMENT...: sumac exits so, with TEXT in its message.
exits_with() {
  tap_status=$1
  tap_text=$2
  shift 2
  "$sumac" "$@" >"$scratch/stdout" 2>"$scratch/stderr"
  tap_got=$?
  echo "exit status $tap_got: $(cat "$scratch/stderr")"
  [ "$tap_got" -eq "$tap_status" ] && grep -qF -e "$tap_text" "$scratch/stderr"
}

done_testing() {
  echo "1..$tap_count"
}
