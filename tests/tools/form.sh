#!/bin/sh
# sumac form
# shellcheck source=tests/tools/common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

ok "a stock form needs no device" without_devices prints 'pressure' form elasticity

printf '%s\n' 'field u : scalar' 'param speed = 1' \
  'residual speed * dot([1, 2], grad(u)) * test(u)' >plane.form
ok "a file is checked in three dimensions" exits_with 1 "sumac: plane.form:3:" form plane.form
ok "unless --dim names another" prints '^plane.form, in 2D$' form plane.form --dim 2
ok "or the form does" prints '^plane-stress, in 2D$' form plane-stress
ok "there is no fourth dimension" exits_with 2 "from 1 to 3" form plane.form --dim 4

sed 's/speed \*/sped */' plane.form >typo.form
ok "a mistake has its line and column" exits_with 1 "sumac: typo.form:3:10:" form typo.form
ok "and is told once" [ "$(grep -c '^sumac: ' "$scratch/stderr")" -eq 1 ]
ok "a missing form" exits_with 1 "poison" form poison
ok "an endless device" exits_with 1 "/dev/zero: the file is longer than a form's" form /dev/zero

refuses_endless_pipe() {
  yes '# a comment' | exits_with 1 "longer than a form's limit" form /dev/stdin
}
ok "an endless pipe" refuses_endless_pipe

# The residual is a sin(u) + b - c, and the Jacobian a cos(u).
printf '%s\n' 'field u : scalar' 'param a, b, c, idle' 's = sin(u)' 'twice(w) = w + w' \
  'q = a * s + b' 'load = c * test(u)' 'residual q * test(u) - load' \
  'first = exp(u) + idle' 'second = twice(exp(u))' 'output first, second' \
  'history h = 0' 'update h = h + s' 'functional first = q' 'functional first boundary = s * c' \
  >count.form

# costs INDEX TOTAL OBJECT: that result uses these names alone, and they add these operations.
costs() {
  json_holds ".results[$1] | .operations == $2 and
    .operations == .unnamed_operations + ([.uses[].operations] | add) and
    (.uses | map({(.name): .operations}) | add) == $3" form count.form
}
ok "the residual's names and operations" costs 0 4 '{u: 0, a: 0, b: 0, c: 0, s: 1, q: 2, load: 0}'
ok "the Jacobian needs fewer" costs 1 2 '{u: 0, a: 0, s: 1, q: 1}'
ok "an output needs only its own" costs 2 2 '{u: 0, idle: 0, first: 2}'
ok "even where another has the same part" costs 3 2 '{u: 0, twice: 2, second: 0}'
ok "a functional has all its statements" costs 4 4 '{u: 0, a: 0, b: 0, c: 0, s: 1, q: 2}'
ok "an update" costs 5 2 '{u: 0, h: 0, s: 1}'
ok "the listing has a name's count and line" prints '^ +2  q, line 5$' form count.form
ok "and a result's parameters" prints '^  parameters: a, b, c$' form count.form
ok "an energy's name is used though its value is not" json_holds \
  '.results[1].uses | any(.name == "psi" and .operations > 0)' form neohookean

ok "spaces, shapes and defaults" json_holds '.dimension == 2 and .time_order == 1 and
  (.fields | map([.name, .shape, .order, .continuous])) == [["u", [2], 0, true], ["p", [], -1, true]]
  and (.parameters | any(. == {name: "force", shape: [2], default: "0"}))' form navier-stokes --dim 2
ok "histories are apart" json_holds '.histories[0].shape == [3, 3] and
  .parameters[0] == {name: "E", shape: [], default: null}' form plasticity
ok "a zero block" prints '^  \(p, p\) is zero$' form stokes

# blocks FORM ARRAY: each block is [test, trial, domain, linear, symmetric].
blocks() {
  json_holds "(.blocks | map([.test, .trial, .domain, .linear, .symmetric])) == $2" form "$1"
}
ok "convection is neither linear nor symmetric" blocks navier-stokes '[["u", "u", "cells", false,
  false], ["u", "p", "cells", true, true], ["p", "u", "cells", true, true]]'
ok "symmetry is seen through sides and branches" blocks poisson-dg '[["u", "u", "cells", true, true],
  ["u", "u", "boundary", true, true], ["u", "u", "interior", true, true]]'
printf '%s\n' 'field u : scalar' 'field w : scalar' 'param a' \
  'residual if(a == 0, grad(u).x, u) * test(u) + w * test(u)' \
  'residual boundary log(w) * test(u) + u / w * test(w)' >branch.form
ok "and so is its lack, in a rare branch or a missing mirror" json_holds \
  '[.blocks[] | select(.domain == "cells") | .symmetric] == [false, false]' form branch.form

describes_all_stock_forms() {
  for path in "$top_srcdir"/data/forms/*.form; do
    json_holds '.results | all(.operations == .unnamed_operations + ([.uses[].operations] | add))' \
      form "$(basename "$path" .form)" || return 1
  done
}
ok "every stock form's counts add up" describes_all_stock_forms

awk 'BEGIN { print "field u : scalar\nresidual u * test(u)\na0 = u"
  for (i = 1; i < 1500; i++) printf "a%d = a%d * u\noutput a%d\n", i, i - 1, i }' >chain.form
ok "a listing has a limit" exits_with 1 "more than 1000000 uses" form chain.form

# arrows ARGUMENT...: the graph's arrows as sorted lines "TAIL>HEAD", by the labels' first lines.
arrows() {
  "$sumac" form --dot "$@" | awk '
    $2 ~ /^\[label=/ { split($0, parts, /"|\\n/); label[$1] = parts[2] }
    $2 == "->" { sub(/;/, "", $3); print label[$1] ">" label[$3] }' | LC_ALL=C sort | tr '\n' ,
}
ok "a pruned graph" [ "$(arrows count.form --result jacobian)" = \
  "field u>jacobian,field u>s,param a>q,q>jacobian,s>q," ]
ok "an output by its name alone" [ "$(arrows count.form --result second)" = \
  "field u>second,second>output second,twice()>second," ]
ok "the whole graph has every result" [ "$(arrows count.form | tr , '\n' |
  grep -cE '^(residual>jacobian|s>update h|param c>functional first|first>output first)$')" = 4 ]
ok "a name of two results" exits_with 1 "choose from 'output first', 'functional first'" \
  form count.form --dot --result first
ok "is told apart by its kind" prints 'functional first' \
  form count.form --dot --result 'functional first'
ok "an unknown result" exits_with 1 "no result is called 's'" form count.form --dot --result s
ok "one view at a time" exits_with 2 "not both" form poisson --dot --json
ok "an option of another view" exits_with 2 "--type needs --source" form poisson --type hex8

odd_name=$(printf 'a"b\\N&lt;\377.form')
printf '%s\n' 'field node : scalar' 'edge = node^2' \
  'residual on "x]; \G <b>&amp; é" edge * test(node)' >"$odd_name"
ok "the user's text stays text in JSON" json_holds '.name == "a\"b\\N&lt;\ufffd.form" and
  .integrals[0].group == "x]; \\G <b>&amp; é"' form "$odd_name"

draws_text_as_text() {
  "$sumac" form "$odd_name" --dot >odd.dot && dot -Tjson odd.dot >odd.json 2>odd.log &&
    [ ! -s odd.log ] && jq -e '[.. | .text? // empty] | contains(["field node", "edge"]) and
      any(. == "a\"b\\N&lt;\ufffd.form, in 3D") and any(. == "on x]; \\G <b>&amp; é")' odd.json
}
if command -v dot >/dev/null; then
  ok "and in Graphviz" draws_text_as_text
else
  skip "and in Graphviz" "no dot"
fi

ok "fused code needs no device" without_devices \
  prints '==== K, fused, over cells of type hex8 ====' form elasticity --source --type hex8
ok "nor does staged code" without_devices \
  prints 'K and F, staged, over interior facets between tri3 and tri3' form euler --source --dim 2
ok "the order chooses the back-end" prints 'K and F, staged' form poisson --source --order 3
ok "a default of zero leaves no code" [ "$("$sumac" form poisson --source | grep -c ====)" = 2 ]
ok "until it is set" prints 'F, fused, over boundary facets' form poisson --source --set flux=1
ok "groups need a mesh" exits_with 1 "give --mesh" form "$odd_name" --source

# builds_that_source FORM TYPE ARGUMENT...: each section is part of a program of a real assembly.
builds_that_source() {
  source_form=$1
  source_type=$2
  shift 2
  rm -rf dump && "$sumac" mesh box --cells 3 --type "$source_type" -o box.msh &&
    SUMAC_DUMP_KERNELS=dump "$sumac" assemble box.msh --form "$source_form" --option shape=cpu \
      --state u=x "$@" && cat dump/*.cl >built.cl &&
    without_devices "$sumac" form "$source_form" --source --type "$source_type" >printed.cl &&
    jq -en --rawfile built built.cl --rawfile printed printed.cl '[$printed |
      splits("\n?/\\* ==== .* ==== \\*/\n")][1:] | map(rtrimstr("\n")) |
      length > 0 and all(. as $part | length > 500 and ($built | contains($part)))'
}
printf '%s\n' 'field u : scalar' 'param k' 'residual k * exp(u) * test(u)' >fused.form
slow_ok "printed code is what a fused plan builds" builds_that_source fused.form quad4 --set k=7
slow_ok "and what a staged one does" builds_that_source poisson-dg tri3

done_testing
