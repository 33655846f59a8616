#!/bin/sh
# Checks and times one device: Poisson and elasticity under each strategy.
#
#   device.sh MESH [OPTION...]
#
# Options, such as --refine 1, go to `sumac assemble`. The device is SUMAC_DEVICE, by default the
# GPU. Its checksums must equal that of REFERENCE_DEVICE, by default the CPU, and `atomic` must agree
# with them to round-off; the exit status says whether they do. STRATEGIES lists those to run after
# `tiled`, and REPEAT is the number of assemblies whose least time is shown.
set -eu

[ $# -ge 1 ] || { echo "usage: $0 MESH [OPTION...]" >&2; exit 2; }
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
mesh=$1
shift
status=0

# verdict STRATEGY JSON
verdict() {
  if [ "$1" != atomic ]; then
    [ "$(value checksum "$2")" = "$(value checksum "$reference")" ] && echo 'same bits'
  else
    agrees frobenius "$2" "$reference" 1e-12 && echo 'same to round-off'
  fi
}

for physics in poisson elasticity; do
  reference=$(assemble "$mesh" $physics --device "${REFERENCE_DEVICE:-cpu}" "$@")
  echo "$physics, $(value cells "$reference") cells:" \
    "checksum $(value checksum "$reference") on $(value device "$reference")"
  for strategy in tiled ${STRATEGIES-atomic globalnz rank}; do
    if ! result=$(assemble "$mesh" $physics --device "${SUMAC_DEVICE:-gpu}" --strategy "$strategy" \
      --repeat "${REPEAT:-30}" "$@"); then
      [ "$strategy" != tiled ] || exit 1
      status=1
      continue
    fi
    seconds=$(value assemble "$result")
    if [ "$strategy" = tiled ]; then
      tiled_seconds=$seconds
      echo "  on $(value device "$result")"
    fi
    agreement=$(verdict "$strategy" "$result") || { agreement=DIFFERENT status=1; }
    printf '  %-9s %9s ms %6s x tiled %7s MiB  plan %s s  %s\n' "$strategy" \
      "$(calculate %.3f "1e3 * $seconds")" "$(calculate %.2f "$seconds / $tiled_seconds")" \
      "$(calculate %.0f "$(value device_bytes "$result") / 2^20")" \
      "$(calculate %.2f "$(value plan "$result")")" "$agreement"
  done
done
exit $status
