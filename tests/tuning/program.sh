#!/bin/sh
# sumac tune, and what the other commands make of its file.
# shellcheck source=tests/tools/common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

unset SUMAC_TUNING
export XDG_CONFIG_HOME="$scratch/work/config"
mesh=$top_srcdir/tests/oracle/tri3.msh
# Only tile sizes are left to search, which need few kernels.
held='--option shape=cpu --option state=auto --option lanes=1 --option local-bytes=32768'

# heat_holds FILTER ARGUMENT...: and the checksum is the untuned one.
heat_holds() {
  heat_filter=$1
  shift
  json_holds ".checksum == $checksum and ($heat_filter)" assemble "$mesh" --form poisson "$@" \
    2>"$scratch/stderr"
}

is_quiet() {
  [ ! -s "$scratch/stderr" ]
}

# is_passed_over MESSAGE ARGUMENT...
is_passed_over() {
  passed_message=$1
  shift
  heat_holds '.tuning == ""' "$@" && grep "^sumac: .*$passed_message.*passed over" "$scratch/stderr"
}

with_variable() (
  export "${1?}"
  shift
  "$@"
)

checksum=$("$sumac" assemble "$mesh" --form poisson --json | jq .checksum)
file=$("$sumac" devices --json | jq -r '.devices[] | select(.default) | .tuning_file')
ok "with no file, plans take nothing" heat_holds '.tuning == ""'
ok "and nothing is said" is_quiet
ok "devices says what would be made" prints "tuning .*would make $XDG_CONFIG_HOME/sumac/" devices

# shellcheck disable=SC2086
ok "tune reports the default against the tuned" json_holds ".tuning_file == \"$file\" and (.cases[0] |
  .checksum == $checksum and (.default_over_tuned | . == 1 or . > 1.05) and .seconds.tuned > 0 and
  (.tried | length > 0 and all(.choices | test(\"^tile-size=[0-9]+\$\"))))" \
  tune "$mesh" --form poisson --seconds 1 $held
won=$(jq '.cases[0].tuning' "$scratch/stdout")
ok "it leaves one file" [ "$(find config -type f)" = "${file#"$scratch"/work/}" ]
ok "a later run takes the result" heat_holds ".tuning == $won" --option shape=cpu
ok "devices shows that the file serves" json_holds '.devices[] | select(.default) | .tuned' devices

sed 's/^\(for .*\) shape=cpu \(.* use\).*/\1 \2 tile-size=7/' "$file" >edited && cp edited "$file"
ok "an edited rule serves" heat_holds '.tuning == "tile-size=7"'
ok "and shows in the summary" prints '^tuning +tile-size=7$' assemble "$mesh" --form poisson
ok "an option beats it" heat_holds '.tuning == ""' --option tile-size=9
ok "--tuning none ignores it" heat_holds '.tuning == ""' --tuning none
ok "so does SUMAC_TUNING=none" with_variable SUMAC_TUNING=none heat_holds '.tuning == ""'
sed 's/tile-size=7/tile-size=8/' edited >other
ok "SUMAC_TUNING names another" with_variable SUMAC_TUNING=other heat_holds '.tuning == "tile-size=8"'
ok "--tuning beats that" \
  with_variable SUMAC_TUNING=other heat_holds '.tuning == "tile-size=7"' --tuning edited
ok "an output may not replace it" \
  exits_with 2 "the tuning" assemble "$mesh" --form poisson --tuning other -o other
slow_ok "bench ignores the file" json_holds '[.. | .tuning? | strings] == [""]' \
  bench "$mesh" --form poisson --strategy tiled

sed 's/^device .*/device Abacus/' edited >foreign
sed '1s/1/2/' edited >newer
ok "a foreign file" is_passed_over "foreign:3: the file is for the device 'Abacus'" --tuning foreign
ok "a newer one" is_passed_over "newer:1: the format has version 2" --tuning newer
ok "a missing one" is_passed_over "absent: cannot read" --tuning absent
ok "a folder" is_passed_over "config: is a folder" --tuning config
echo 'for use lanes=many' | tee -a "$file" >>edited
ok "a damaged one" is_passed_over "tuning:7: lanes must be"
ok "devices reports it" exits_with 0 "tuning:7: lanes must be" devices
ok "tune refuses to add to it" exits_with 1 "mend or remove the file" tune
ok "and leaves it as it was" cmp edited "$file"

ok "a mesh needs a form" exits_with 2 "a MESH needs --form" tune "$mesh"
ok "an unknown case" exits_with 2 "unknown case 'cube'" tune --case cube
ok "a time of 0" exits_with 2 "--seconds takes a whole number" tune --seconds 0
ok "a bad option" exits_with 2 "lanes must be" tune --option lanes=3
ok "a missing parameter" exits_with 1 "'E'" tune "$mesh" --form elasticity --tuning none
slow_ok "a device with no room for a race" \
  exits_with 1 "tune on a smaller mesh" tune "$mesh" --form poisson --tuning none --memory-limit 40K

tunes_standard_cases() {
  prints '^euler-residual +4 ' tune --cells 4 --seconds 1 --tuning all &&
    [ "$(grep -c '^for ' all)" -eq 7 ]
}
slow_ok "with no mesh it tunes the standard cases" tunes_standard_cases

done_testing
