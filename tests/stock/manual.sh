#!/bin/sh
# sumac-stock(7) has every stock form and all that it declares, and its examples are valid.
# shellcheck source=tests/support/tap.sh
. "${top_srcdir:?}/tests/support/tap.sh"

page=$top_srcdir/man/sumac-stock.7

is_documented() {
  grep -qx "\.SS $1" "$page" || return
  "$sumac" form "$1" >"$scratch/listing" || return
  sed -nE 's/^(param|history|output|functional) ([A-Za-z0-9_]+).*/\2/p' "$scratch/listing" \
    >"$scratch/names"
  [ -s "$scratch/names" ] || return
  while read -r name; do
    grep -qF "\\fB$name\\fR" "$page" || { echo "the page lacks $name"; return 1; }
  done <"$scratch/names"
}

for file in "$top_srcdir"/data/forms/*.form; do
  form=$(basename "$file" .form)
  ok "$form is built in, and documented" is_documented "$form"
done

awk -v folder="$scratch" '/^# / { file = folder "/example" NR ".form" } /^\.EE/ { file = "" }
  file { gsub(/\\-/, "-"); print >file }' "$page"
for file in "$scratch"/example*.form; do
  ok "the example '$(head -n 1 "$file" | cut -c 3-)' is valid" "$sumac" form "$file"
done
done_testing
