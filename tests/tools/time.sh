#!/bin/sh
# sumac assemble: time, the choice of matrix, lumping and functionals.
# shellcheck source=tests/tools/common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

"$sumac" mesh box --cells 2 --type line2 -o line.msh
cat >wave.form <<'END'
field u : scalar
residual (5 * dt(dt(u)) + 3 * dt(u)) * test(u) + (1 + t) * dot(grad(u), grad(test(u)))
END
sed 's/5 \* dt(dt(u)) + //' wave.form >heat.form
cat >measures.form <<'END'
field u : scalar
residual dot(grad(u), grad(test(u)))
functional table = [[1, x], [t, 7]]
END
cat measures.form - >more.form <<'END'
functional length = 1
functional moments = [x, x^2]
END
cat measures.form - >error.form <<'END'
param exact
functional error = (u - exact)^2
END

# On two cells of length 1/2, a stiffness has the trace 8, and a mass 2/3 or, if lumped, 1.
slow_ok "--time" json_holds '(.trace | near(24)) and .functionals == {}' \
  assemble line.msh --form wave.form --time 2 --matrix stiffness
slow_ok "--matrix mass" json_holds '.trace | near(10 / 3)' \
  assemble line.msh --form wave.form --matrix mass
slow_ok "--matrix damping" json_holds '.trace | near(2)' \
  assemble line.msh --form wave.form --matrix damping
slow_ok "--weights" json_holds '.trace | near(4 + 20 - 10)' \
  assemble line.msh --form wave.form --weights 0.5,10,-3
slow_ok "the mass of a form of the first order" json_holds '.trace | near(2)' \
  assemble line.msh --form heat.form --matrix mass
slow_ok "--lumped" json_holds '(.trace | near(5)) and (.frobenius | near(5 * (6 | sqrt) / 4))' \
  assemble line.msh --form wave.form --matrix mass --lumped
slow_ok "the stock mass, lumped" json_holds '.trace | near(1)' \
  assemble line.msh --form mass --lumped

slow_ok "a functional for people" prints '^functional table = \[\[1, 0.5\], \[4, 7\]\]$' \
  assemble line.msh --form measures.form --time 4 --functionals
slow_ok "functionals of each rank in JSON" json_holds '.functionals |
  (.length | near(1)) and (.moments | length == 2 and (.[1] | near(1 / 3))) and
  (.table | map(length) == [2, 2] and (.[0][1] | near(0.5)) and .[1][0] == 0)' \
  assemble line.msh --form more.form --functionals
ok "a functional needs its parameters" exits_with 1 "'exact' has no default" \
  assemble line.msh --form error.form --functionals
slow_ok "unless it is not asked for" json_holds '.functionals == {}' \
  assemble line.msh --form error.form

ok "a form with no rates has no mass" exits_with 1 "has no dt()" \
  assemble line.msh --form poisson --matrix mass
ok "an unknown matrix" exits_with 2 "stiffness, damping or mass" \
  assemble line.msh --form wave.form --matrix tangent
ok "both ways to choose it" exits_with 2 "not both" \
  assemble line.msh --form wave.form --matrix mass --weights 1,0,0
for weights in 1,0 1,0,0,0 1,,0 1,nan,0; do
  ok "--weights $weights" exits_with 2 "three numbers" \
    assemble line.msh --form wave.form --weights "$weights"
done
ok "a time that is no number" exits_with 2 "takes a number" \
  assemble line.msh --form wave.form --time 1s
done_testing
