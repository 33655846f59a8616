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

done_testing
