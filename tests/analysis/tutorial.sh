#!/bin/sh
# Saves the listings of docs/tutorial.md, runs its commands, and checks what it says of them.
# shellcheck source=tests/tools/common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

if ! is_built_with PNG; then
  echo '1..0 # SKIP built without PNG'
  exit
fi

# Commands go to step1.sh and so on, and what the page shows of their output to step1.shown.
awk '
  /^```sh$/ { file = "step" ++step ".sh"; next }
  /^```text$/ { file = "step" step ".shown"; next }
  /^```.+/ { getline; file = $2 }
  /^```$/ { close(file); file = "" }
  file != "" { print >file }
' "$top_srcdir/docs/tutorial.md"

# The page's commands find the program and the library in the build folder.
cat >prelude.sh <<'EOF'
sumac() { "$SUMAC" "$@"; }
cc() {
  "$top_builddir/libtool" --quiet --tag=CC --mode=link ${CC:-cc} ${CFLAGS-} ${LDFLAGS-} \
    -Wall -Wextra -Werror -I"$top_srcdir/include" "$@" "$top_builddir/libsumac.la"
}
EOF
mkdir bin && printf '#!/bin/sh\n' >bin/pkg-config && chmod +x bin/pkg-config

ok "the kept mesh is of the page's geometry" cmp strip.geo "$top_srcdir/data/meshes/strip.geo"
if ! command -v gmsh >/dev/null; then
  skip "Gmsh meshes the strip" "no gmsh, so data/meshes/strip.msh stands in"
  echo 'gmsh() { :; }' >>prelude.sh
  cp "$top_srcdir/data/meshes/strip.msh" .
fi

runs() {
  cat prelude.sh "$1.sh" >script.sh && PATH=$PWD/bin:$PATH sh -e script.sh >"$1.printed"
}
for script in step*.sh; do
  ok "$(head -n 1 "$script" | cut -c 1-50)" runs "${script%.sh}"
done

# number FILE PATTERN: the first number after the = on the first line that matches.
number() {
  sed -n "/$2/{s/^[^=]*= \\[*\\([^],]*\\).*/\\1/p;q;}" "$1"
}

# agree A B TOLERANCE
agree() {
  echo "$1 and $2"
  jq -en "($1) / ($2) - 1 | fabs < $3"
}

# as_shown STEP PATTERN: another version of Gmsh makes another mesh.
as_shown() {
  agree "$(number "$1.printed" "$2")" "$(number "$1.shown" "$2")" 0.01
}

ok "the reaction balances the load" agree "$(number step2.printed '^ *u = \[-')" '-100 * 40 * 5' 1e-6
ok "the stress at the hole is as shown" as_shown step2 'stress ='
ok "there is a picture" grep -q PNG strip.png
ok "the temperature is as shown" as_shown step3 '^ *T ='
sed -n '/^reaction/,$p' step3.printed >heat
ok "the heat that enters is radiated" agree "$(number heat 'T =')" "$(number heat power)" 1e-6
ok "the history has each minute" [ "$(cut -d , -f 1 end.csv | xargs)" = "time $(seq -s ' ' 0 60 600)" ]
ok "the strip warms to its steady state" \
  agree "$(tail -n 1 end.csv | cut -d , -f 2)" "$(number step3.printed '^ *T =')" 0.02
ok "C gives the program's temperature" \
  agree "$(number step5.printed 'T =')" "$(number step3.printed '^ *T =')" 1e-6

done_testing
