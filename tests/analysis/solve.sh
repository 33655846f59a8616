#!/bin/sh
# sumac solve: its summaries, its files and its three analyses, on a bar with known answers.
# shellcheck disable=SC2016 # jq has variables of its own
# shellcheck source=tests/tools/common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

"$sumac" mesh box --cells 4 --type line3 -o bar.msh
close='def close($value): . - $value | fabs < 1e-7;'

# on_bar COMMAND...: u = x (1 - x), which the cells hold exactly.
on_bar() {
  "$@" solve bar.msh --form heat --set f=2 --fix u=0@xmin --fix u=0@xmax
}

# with 'OPTIONS' COMMAND...: appends options, which have no blanks, to the command.
with() {
  with_options=$1
  shift
  # shellcheck disable=SC2086 # a list of options
  "$@" $with_options
}

ok "the summary" on_bar with '--probe 0.3 --probe 1,0,0 --reaction xmin --functionals --repeat 2' \
  json_holds "$close"'.dofs == 9 and .converged and .iterations > 0 and .residual <= 1e-8 and
  .newton_iterations == 0 and .unused_nodes == 0 and (.solver | length > 0) and (.checksum | test("^[0-9a-f]{16}$")) and
  (.probes | length == 2) and (.probes[0].u | close(0.21)) and (.probes[1].u | close(0)) and
  (.probes[0].heat_flux[0] | close(-0.4)) and (.reactions.xmin.u | close(-1)) and
  (.functionals.stored_heat | close(1 / 6)) and .frequencies == [] and
  (.seconds | keys == ["assemble", "build", "iterate", "plan", "precondition", "read", "results",
  "solve"] and all(. >= 0) and .solve > 0)'
ok "the summary for people names the solver" on_bar with '--solver cg --preconditioner jacobi' \
  prints '^solver +CG with Jacobi'
ok "and gives each range" on_bar prints '^range +u from 0 at [01] to 0.25 at 0.5$'
ok "with its sign" grep -E '^range +heat_flux from -1 at 0 to 1 at 1$' "$scratch/stdout"
slow_ok "--timers prints on standard error" on_bar with --timers exits_with 0 analysis

is_quiet() { on_bar "$sumac" 2>errors && ! grep . errors; }
ok "there is no progress without a terminal" is_quiet
# script runs a command on a terminal of its own.
shows_progress() {
  script -qec '"$SUMAC" solve bar.msh --form heat --fix u=1@xmin >summary' /dev/null </dev/null >seen &&
    tr '\r' '\n' <seen | grep -x 'solving *' && tail -c 3 seen | tr '\r' '$' | grep -x '  \$' &&
    ! grep solving summary
}
if script -qec true /dev/null </dev/null >/dev/null 2>&1; then
  ok "on one there is, and it is cleared" shows_progress
else
  skip "on one there is, and it is cleared" "no script from util-linux, or no terminals"
fi

checksum() { on_bar with "--json $*" "$sumac" | jq -er .checksum; }
keeps_checksum() { usual=$(checksum) && other=$(checksum "$1") && [ "$usual" = "$other" ]; }
changes_checksum() { usual=$(checksum) && other=$(checksum "$1") && [ "$usual" != "$other" ]; }
slow_ok "the checksum is the same in any numbering" keeps_checksum --option=numbering=caller
slow_ok "and not for another solution" changes_checksum --set=f=3

# K alone would fit, but not beside multigrid's levels.
spares_the_solver() {
  "$sumac" mesh box --cells 16 -o cube.msh || return
  set -- solve cube.msh --form elasticity --set E=1 --set nu=0.25 --fix u=0@xmin --set pressure=1@xmax
  "$sumac" "$@" --json >whole.json &&
    json_holds ".checksum == $(jq .checksum whole.json)" "$@" \
      --memory-limit "$(jq '.device_bytes * 0.8 | floor' whole.json)"
}
slow_ok "a memory limit leaves room for the solver" spares_the_solver

ok "files" on_bar with '--csv u.csv -o u.vtu --solution u.mtx --dofs dofs.csv' "$sumac"
holds_parabola() {
  grep -q '^node,x,y,z,u,' u.csv &&
    awk -F , 'NR > 1 && ($5 - $2 * (1 - $2))^2 < 1e-14 { right++ } END { exit right != 9 }' u.csv
}
ok "the CSV file has the solution at every node" holds_parabola
ok "the VTU file is XML" xmllint --noout --huge u.vtu
to_standard_output() { on_bar with '--csv -' "$sumac" | cmp - u.csv; }
ok "a file on standard output comes without a summary" to_standard_output
# In parallel, two materials have one slope and two fluxes.
has_both_sides() {
  "$sumac" mesh box --cells 2 --type quad9 -o square.msh &&
    "$sumac" solve square.msh --form poisson --set 'k=3@y>0.5' --fix u=x@boundary --csv two.csv &&
    grep -x 'node,x,y,z,u,heat_flux.x,heat_flux.y,heat_flux.z,material' two.csv &&
    awk -F , 'NR > 1 && ($6 + 1 + 2 * $9)^2 < 1e-14 && ($3 == 0.5 || ($3 > 0.5) == $9) { right++ }
      END { exit right != 30 || NR != 31 }' two.csv
}
slow_ok "the CSV file has both sides of an interface" has_both_sides
ok "--state reads --solution" on_bar with '--state u=u.mtx --step 1 --end 1 --probe 0.5' \
  json_holds "$close"'.history | length == 2 and all(.probes[0].u | close(0.25))'

ok "load steps have a history" on_bar with '--load-steps 4 --probe 0.5 --reaction xmax' \
  json_holds "$close"'.load_steps == 4 and (.history | map(.load) == [0.25, 0.5, 0.75, 1] and
  all(.load as $load | (.probes[0].u | close($load / 4)) and (.reactions.xmax.u | close(-$load))))'
slow_ok "and reactions in proportion from a uniform state too" \
  on_bar with '--state u=300 --fix u=300@boundary --load-steps 4 --reaction xmax' \
  json_holds "$close"'.history | length == 4 and all(.reactions.xmax.u + .load | close(0))'

ok "a group's name stays text in the history" on_bar with '--reaction x<max(1e-9,0) --history u.csv' \
  "$sumac"
ok "between quotes" grep -Fx 'load,"reaction u@x<max(1e-9,0)"' u.csv
slow_ok "a slave gets its value" on_bar with '--tie u@4=u@2+1 --probe 0.25 --probe 0.75' \
  json_holds "$close"'.probes[1].u - .probes[0].u | close(1)'

# An insulated bar with a source of 2 warms as u = 2t from u = 2 at t = 1.
warming() {
  "$@" solve bar.msh --form heat --set f=2 --time 1 --state u=2 --probe 0.5
}
ok "steps in time, the last of them short" warming with '--step 0.3 --end 2 --every 2' \
  json_holds "$close"'.steps == 4 and .time == 2 and (.probes[0].u | close(4)) and
  (.history | map(.time * 10) == [10, 16, 20] and all(.time as $t | .probes[0].u | close(2 * $t)))'
ok "round-off adds no step" warming with '--step 0.1 --end 1.3 --scheme backward-euler' \
  json_holds '.steps == 3 and .scheme == "backward-euler"'
ok "a series and a history" warming with '--step 0.5 --end 2 -o u.pvd --history u.csv' "$sumac"
ok "the series has every step" [ "$(xmllint --xpath 'count(//DataSet)' u.pvd)" = 3 ]
history_is_right() {
  grep -x 'time,"u@0.5","heat_flux.x@0.5"' u.csv &&
    awk -F , 'NR > 1 && ($2 - 2 * $1)^2 < 1e-14 { right++ } END { exit right != 3 }' u.csv
}
ok "and so has the history" history_is_right

# keeps_steps SIGNAL: every file that the series names is whole, and so is each row of the history.
keeps_steps() (
  mkdir "$1" && cd "$1" || exit
  "$sumac" solve ../bar.msh --form heat --set f=2 --time 1 --state u=2 --probe 0.5 \
    --step 1 --end 1e9 -o u.pvd --history u.csv &
  while kill -0 $! && [ "$(grep -c . u.csv 2>/dev/null)0" -lt 50 ]; do sleep 0.1; done
  kill -s "$1" $! && ! wait $! || exit
  xmllint --xpath '//DataSet/@file' u.pvd | cut -d '"' -f 2 >files
  [ "$(grep -c . files)" -ge 3 ] && xargs xmllint --noout <files &&
    ! sed 1d u.csv | grep -v '^[^,]*,[^,]*,[^,]*$' && still_earlier
)
ok "an interrupted series keeps its finished steps" keeps_steps TERM

# A string of unit length and wave speed has the frequencies k / 2.
cat >string.form <<'EOF'
field u : scalar
residual dt(dt(u)) * test(u) + dot(grad(u), grad(test(u)))
EOF
ok_if_built ARPACK slow_ok "modes" json_holds 'def about($value): . - $value | fabs < 1e-3;
  (.frequencies | length == 3 and (.[0] | about(0.5)) and (.[2] | about(1.5))) and
  (.history | map(.frequency)) == .frequencies and (.probes[0].u | about(0)) and
  (.history[0].probes[0].u | fabs | about(2 | sqrt))' \
  solve bar.msh --refine 3 --form string.form --fix u=0@boundary --modes 3 --show-mode 2 \
  --probe 0.5 -o modes.pvd
# u + u^3 / 3 = 4 / 3 + x - x^2 / 2, if the penalty holds u = 1 at x = 0.
cat >stiff.form <<'EOF'
field u : scalar
param h = 0
residual (1 + u^2) * dot(grad(u), grad(test(u))) - test(u)
residual boundary h * (u - 1) * test(u)
EOF
slow_ok "a penalty hides nothing from Newton's method" \
  json_holds "$close"'.probes[0].u | . + . * . * . / 3 | close(11 / 6)' \
  solve bar.msh --refine 2 --form stiff.form --set h=1e10@xmin --probe 1
slow_ok "--matrix-free" on_bar with '--matrix-free --probe 0.5' \
  json_holds "$close"'.probes[0].u | close(0.25)'

done_testing
