#!/bin/sh
# sumac assemble: its summary, its files, and the data that it takes.
# shellcheck source=tests/tools/common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

"$sumac" mesh box --cells 2 --type line2 -o line.msh
"$sumac" mesh box --cells 2 --type tri3 -o square.msh

# holds FILE LINE...: it has these lines and no others, but for round-off in a computed value.
holds() {
  holds_file=$1
  shift
  LC_ALL=C awk '$NF ~ /^-?[0-9][0-9.e+-]*$/ { $NF = sprintf("%.14g", $NF) } { print }' \
    "$holds_file" >rounded && printf '%s\n' "$@" | diff - rounded
}

# On two cells of length 1/2, K is 2 (1 -1 0, -1 2 -1, 0 -1 1).
ok "the summary" json_holds '.cells == 2 and .dofs == 3 and .nnz == 7 and .processes == 1 and
  (.trace | near(8)) and (.frobenius | near(40 | sqrt)) and (.checksum | test("^[0-9a-f]{16}$")) and
  (.device | length > 0) and .strategy == "tiled" and .device_bytes > 7 * 8 and
  (.seconds | keys == ["assemble", "build", "plan", "read"] and all(. > 0))' \
  assemble line.msh --form poisson --repeat 3 --timers
ok "the summary for people" prints '^trace +8$' assemble line.msh --form poisson
ok "--timers prints on standard error" exits_with 0 "build" \
  assemble line.msh --form poisson --timers
ok "--refine" json_holds '.cells == 8 and (.trace | near(128))' \
  assemble line.msh --form poisson --refine 2
ok "the last --set wins, on a condition that holds an =" json_holds '.trace | near(28 + 12)' \
  assemble line.msh --form poisson --set 'k = 7' --set 'k=3@x>=0.5'
ok "--order of the mesh" json_holds '.trace | near(8)' assemble line.msh --form poisson --order 1
slow_ok "--quadrature" json_holds '.trace | near(1 / 2)' \
  assemble line.msh --form mass --quadrature 1
slow_ok "--precision single" json_holds '.trace - 0.8 | fabs | . > 1e-12 and . < 1e-6' \
  assemble line.msh --form poisson --set k=0.1 --precision single

sed 's/"xmax"/"hot end @ T=1"/' line.msh >named.msh
ok "a group may hold spaces, @ and =" "$sumac" assemble named.msh --form poisson \
  --fix 'u=3@hot end @ T=1' -o K.mtx --rhs F.mtx --dofs dofs.csv
ok "K keeps the zeros of an eliminated column" holds K.mtx \
  '%%MatrixMarket matrix coordinate real general' '3 3 7' \
  '1 1 2' '1 2 -2' '2 1 -2' '2 2 4' '2 3 0' '3 2 0' '3 3 1'
ok "F has the prescribed value" holds F.mtx '%%MatrixMarket matrix array real general' '3 1' 0 6 3
ok "the unknowns" holds dofs.csv dof,node,field,component,x,y,z,fixed \
  1,1,u,0,0,0,0,0 2,2,u,0,0.5,0,0,0 3,3,u,0,1,0,0,1

to_standard_output() {
  "$sumac" assemble named.msh --form poisson --fix 'u=3@x>0.9' -o "$1" | cmp - K.mtx
}
ok "K on standard output comes without a summary" to_standard_output /dev/stdout
ok "and - names it too" to_standard_output -

printf '0\r\n0.25\r\n1' >values.txt
echo 7 7 7 >'x*x'
ok "--state from an expression, which comes before a file of its name" \
  "$sumac" assemble line.msh --form poisson --state 'u=x*x' --rhs F.mtx
ok "gives F = -Ku" holds F.mtx '%%MatrixMarket matrix array real general' '3 1' 0.5 1 -1.5
ok "--state from a file" "$sumac" assemble line.msh --form poisson --state u=values.txt --rhs G.mtx
ok "gives the same" cmp F.mtx G.mtx
# The cells' means are 1/8 and 5/8, and 3/4 and -1/4.
slow_ok "--set from a file" json_holds '.trace | near(3)' \
  assemble line.msh --form poisson --set k=values.txt
slow_ok "--set from a Matrix Market vector, on a group" json_holds '.trace | near(3 + 4)' \
  assemble line.msh --form poisson --set 'k=F.mtx@x<0.5'

# loaded NAME ARGUMENT...: writes the files NAME.* for a problem with variable data.
loaded() {
  loaded_name=$1
  shift
  "$sumac" assemble --form plane-stress --set 'E=1+x*y' --set nu=0.3 --set pressure=0.7@boundary \
    -o "$loaded_name.K" --rhs "$loaded_name.F" --json "$@" >"$loaded_name.json"
}

# same_as_default STRATEGY OPTION...
same_as_default() {
  same_strategy=$1
  shift
  loaded other square.msh --fix 'u=[0.1*y, 0]@xmin' "$@" &&
    cmp default.K other.K && cmp default.F other.F &&
    jq -es --arg strategy "$same_strategy" '.[1].strategy == $strategy and
      (map([.checksum, .trace, .frobenius]) | .[0] == .[1])' default.json other.json
}

ok "a loaded plate" loaded default square.msh --fix 'u=[0.1*y, 0]@xmin'
ok "rank writes the same files" same_as_default rank --strategy rank --option packing=lpt
slow_ok "and so does globalnz, in plain CSR" same_as_default globalnz \
  --option strategy=globalnz --layout csr

vector_alone() {
  "$sumac" assemble square.msh --form poisson --set f=1 --rhs both.F >/dev/null &&
    "$sumac" assemble square.msh --form poisson --set f=1 --rhs alone.F --option results=vector \
      --json | jq -e '.nnz == 0 and .dofs > 0' && cmp both.F alone.F
}

slow_ok "results=vector gives F alone" vector_alone

vector_is_in_checksum() {
  loaded other square.msh --fix 'u=[0.2*y, 0]@xmin' && cmp default.K other.K &&
    jq -es '.[0].checksum != .[1].checksum' default.json other.json
}
ok "the checksum covers F" vector_is_in_checksum

printf '%s\n' "\$MeshFormat" '2.2 0 8' "\$EndMeshFormat" \
  "\$Nodes" 4 '70 0 0 0' '5 2 0 0' '8 9 9 0' '31 0 0.1 0' "\$EndNodes" \
  "\$Elements" 1 '1 2 2 0 1 70 5 31' "\$EndElements" >sparse.msh
ok "a mesh with sparse node numbers" loaded sparse sparse.msh --fix 'u.y=0@x>1' --dofs dofs.csv
ok "unused nodes get no unknown" jq -e '.dofs == 6 and .unused_nodes == 1' sparse.json
ok "unknowns go by the file's node numbers, then by component" holds dofs.csv \
  dof,node,field,component,x,y,z,fixed 1,5,u,0,2,0,0,0 2,5,u,1,2,0,0,1 \
  3,31,u,0,0,0.10000000000000001,0,0 4,31,u,1,0,0.10000000000000001,0,0 \
  5,70,u,0,0,0,0,0 6,70,u,1,0,0,0,0

done_testing
