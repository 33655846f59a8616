#!/bin/sh
# sumac assemble: bad usage, bad input, and failures that must leave earlier files alone.
# shellcheck source=tests/tools/common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

"$sumac" mesh box --cells 2 --type line2 -o line.msh
for file in K.mtx F.mtx dofs.csv; do echo earlier >"$file"; done

# refuses STATUS TEXT OPTION...: of a run that would otherwise replace three files.
refuses() {
  refuses_status=$1
  refuses_text=$2
  shift 2
  exits_with "$refuses_status" "$refuses_text" assemble line.msh --form poisson --json \
    -o K.mtx --rhs F.mtx --dofs dofs.csv "$@" &&
    [ ! -s "$scratch/stdout" ] && still_earlier K.mtx F.mtx dofs.csv
}

ok "no form" exits_with 2 "needs --form" assemble line.msh
ok "--set without a value" refuses 2 "'k' has no value" --set k
ok "--set without a name" refuses 2 "'=1' has no name" --set =1
ok "--set with an empty group" refuses 2 "'k=1@' has no group" --set k=1@
ok "--fix without a group" refuses 2 "'u=0' has no group" --fix u=0
ok "--state with a group" refuses 2 "has a group" --state u=0@xmin
ok "an unknown strategy" refuses 2 "fastest" --strategy fastest
ok "an unknown precision" refuses 2 "half" --precision half
ok "an unknown layout" refuses 2 "coo" --layout coo
ok "a degree out of range" refuses 2 "quadrature" --quadrature 31
ok "an unknown plan option" refuses 2 "colour" --option colour=red
ok "a plan option without a value" refuses 2 "NAME=VALUE" --option lanes
ok "no repeats" refuses 2 "--repeat takes" --repeat 0
for size in 0 -1 lots 1X 1MM nan 1e30 ''; do
  ok "--memory-limit '$size'" refuses 2 "--memory-limit takes" --memory-limit "$size"
done

ln -s K.mtx link.mtx
echo 1 2 3 >values.txt
cp "$top_srcdir/data/forms/poisson.form" mine.form
ok "two outputs in one file" refuses 2 "both -o and --rhs" --rhs ./K.mtx
ok "through a link" refuses 2 "both -o and --dofs" --dofs link.mtx
ok "that is yet to be made" refuses 2 "both -o and --rhs" -o new.mtx --rhs ../work/new.mtx
ok "an output over the mesh" refuses 2 "would overwrite the mesh" -o line.msh
ok "over the form" refuses 2 "would overwrite the form" --form mine.form --rhs mine.form
ok "over values" refuses 2 "would overwrite a file of values" --set k=values.txt --rhs values.txt
ok "an output among the JSON" refuses 2 "standard output" -o /dev/stdout
ok "an empty name" refuses 2 "--rhs needs a file name" --rhs ''
ok "a missing folder, before the mesh is read" exits_with 1 "absent/K.mtx: cannot write" \
  assemble absent.msh --form poisson -o absent/K.mtx
mkdir locked && echo earlier >locked/K.mtx && chmod a-w locked
if [ -w locked ]; then
  skip "a read-only folder" "this user can write anywhere"
else
  ok "a read-only folder" exits_with 1 "locked/K.mtx: cannot write: Permission denied" \
    assemble absent.msh --form poisson -o locked/K.mtx
fi
chmod u+w locked
ok "a folder as an output" refuses 1 "is a folder" --dofs .
echo 'field u : scalar; residual (' >broken.form
ok "a bad form, before the mesh is read" exits_with 1 "sumac: broken.form:1:" \
  assemble absent.msh --form broken.form
head -n 12 line.msh >cut.msh
ok "a bad mesh" exits_with 1 "sumac: cut.msh:" assemble cut.msh --form poisson

ok "an unknown parameter" refuses 1 "'kappa'" --set kappa=1
ok "an unknown field" refuses 1 "'v'" --fix v=0@xmin
ok "an unknown group" refuses 1 "'wall'" --fix u=0@wall
ok "a parameter left without a value" refuses 1 "'nu'" --form elasticity --set E=1
ok "a bad expression" refuses 1 "--set k=1+*2: " --set 'k=1+*2'
slow_ok "a value that is not finite" refuses 1 "cell" --set 'k=sqrt(x-2)'
# A cell gives 2k, or g times that, which is finite; the node between the two cells gets twice as much.
ok "a sum of K that overflows" refuses 1 "line.msh: K overflows" --set k=6e307
ok "a sum of F that overflows" refuses 1 "line.msh: F overflows in row 2" --fix u=6e307@boundary
ok "a missing file of values" refuses 1 "absent.txt: cannot read: No such file" --set k=absent.txt
echo 1 2 >short.txt
ok "too few values" refuses 1 "--state u=short.txt: " --state u=short.txt
printf '1\n2,5\n3\n' >comma.txt
ok "a decimal comma" refuses 1 "sumac: comma.txt:2: " --set k=comma.txt
ok "a continuous field of order 0" refuses 1 "must be discontinuous" --order 0
ok "too high an order" refuses 2 "--order" --order 5

ok "no device" without_devices refuses 1 "install"
ok "no such device" refuses 1 "no OpenCL device matches 'abacus'" --device abacus
ok "too little device memory" refuses 1 "the memory limit is 1024 bytes" \
  --refine 8 --memory-limit 1K
ok "enough of it" json_holds '.device_bytes <= 64 * 1024 * 1024' \
  assemble line.msh --form poisson --memory-limit 64M
ok "enough for worksets" \
  json_holds '.device_bytes <= 65536 and .worksets > 1 and .matrix_memory == "host"' \
  assemble line.msh --form poisson --refine 10 --memory-limit 64K

ok_if_full_device "a full disk under the first file" refuses 1 "No space left" -o /dev/full
ok_if_full_device "under the last" refuses 1 "/dev/full: cannot write" --dofs /dev/full
ok_if_full_device "under the summary" fails_to_print assemble line.msh --form poisson -o K.mtx
ok "leaves the earlier matrix" still_earlier K.mtx
# The limit leaves room for the driver's own files, but not for this matrix.
ok "a disk that fills up" with_file_limit 4096 refuses 1 "K.mtx: cannot write" --refine 16

# F overfills a pipe, so the signal finds the run waiting there, with K under its temporary name.
is_interrupted_cleanly() {
  mkfifo pipe || return 1
  "$sumac" assemble line.msh --form poisson --refine 16 -o K.mtx --rhs pipe &
  interrupted=$!
  # shellcheck disable=SC2016 # the inner shell expands it
  timeout 120 sh -c 'exec <pipe; kill -TERM "$1"; cat >/dev/null' sh "$interrupted"
  wait "$interrupted"
  [ "$(kill -l $?)" = TERM ] && still_earlier K.mtx
}
ok "an interrupt leaves no trace" is_interrupted_cleanly

done_testing
