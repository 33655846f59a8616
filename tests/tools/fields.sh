#!/bin/sh
# sumac assemble: orders, several fields and axisymmetry.
# shellcheck source=tests/tools/common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

"$sumac" mesh box --cells 1 --type line2 -o line.msh
"$sumac" mesh box --cells 2 --type tri3 -o square.msh
cat >pair.form <<'FORM'
field u : scalar
field q : vector 2 order 0 discontinuous
residual dot(grad(u), grad(test(u))) + dot(q + dt(q), test(q)) + q[1] * test(u)
FORM

# scaled FILE FACTOR LINE...: past its header, it has these lines once its values are scaled.
scaled() {
  scaled_file=$1 scaled_factor=$2
  shift 2
  LC_ALL=C awk -v factor="$scaled_factor" \
    'NR > 2 { $NF = sprintf("%.11f", $NF * factor + 100) - 100; print }' "$scaled_file" >rounded &&
    printf '%s\n' "$@" | diff - rounded
}

# A quadratic line has K = (7 1 -8, 1 7 -8, -8 -8 16) / 3, and its functions integrate to 1/6, 1/6
# and 2/3.
pair() {
  "$sumac" assemble line.msh --form pair.form --order 2 --fix 'q[0]=9@body' "$@"
}
ok "two fields" pair --state 'u=x*x' --state 'q=[1, 2]' --state 'dt(q.1)=3' \
  -o K.mtx --rhs F.mtx --dofs dofs.csv
printf '%s\n' dof,node,field,component,x,y,z,fixed 1,1,u,0,0,0,0,0 2,2,u,0,1,0,0,0 \
  3,3,u,0,0.5,0,0,0 4,3,q,0,0.5,0,0,1 5,3,q,1,0.5,0,0,0 >expected.csv
ok "their unknowns" diff expected.csv dofs.csv
grep -v ' -\{0,1\}0$' K.mtx >nonzero.mtx
ok "their K, by row and column" scaled nonzero.mtx 6 '1 1 14' '1 2 2' '1 3 -16' '1 5 1' \
  '2 1 2' '2 2 14' '2 3 -16' '2 5 1' '3 1 -16' '3 2 -16' '3 3 32' '3 5 4' '4 4 6' '5 5 6'
ok "their F" scaled F.mtx 6 0 -12 0 48 -30

echo 0 1 0.25 1 2 >all.txt
echo 0 3 >rate.txt
ok "states from a file of all unknowns, and from one of a field" \
  pair --state u=all.txt --state q=all.txt --state 'dt(q)=rate.txt' --rhs G.mtx
ok "give the same" cmp F.mtx G.mtx
ok "a file of another length" exits_with 1 "'u' needs 3 values" \
  assemble line.msh --form pair.form --order 2 --state u=rate.txt
ok "a field that is not there" exits_with 1 "unknown field 'p'; the form has 'u', 'q'" \
  assemble line.msh --form pair.form --fix p=0@xmin

# The unit square makes a cylinder of the volume pi.
echo 'field u : scalar order 0 discontinuous
residual degree 1 u * test(u)' >volume.form
slow_ok "--axisymmetric" json_holds '.dofs == 8 and (.trace | near(3.141592653589793))' \
  assemble square.msh --form volume.form --axisymmetric
ok "--axisymmetric needs a plane mesh" exits_with 1 "axisymmetry needs a mesh in 2D" \
  assemble line.msh --form poisson --axisymmetric

"$sumac" mesh box --cells 1 --type pyramid5 -o pyramids.msh
printf '%s\n' 'order 2' 'field u : vector' 'energy dot(u, [0, -1, 0])' >weight.form
ok "a form's order may not exist on the mesh" exits_with 1 "field 'u': " \
  assemble pyramids.msh --form weight.form
# To be refused for the field w, these must have made the problem.
ok "--order lowers it" exits_with 1 "unknown field 'w'" \
  assemble pyramids.msh --form weight.form --order 1 --fix w=0@xmin
ok "--axisymmetric gives a form three dimensions" exits_with 1 "unknown field 'w'" \
  assemble square.msh --form weight.form --axisymmetric --fix w=0@xmin
slow_ok "--order and a stock form" json_holds '.dofs == 49' \
  assemble square.msh --form poisson --order 3 --fix u=0@boundary

done_testing
