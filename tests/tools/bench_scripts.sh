#!/bin/sh
# The scripts of tests/bench that run the program, on tiny meshes and against a mock of a peer.
# shellcheck source=tests/tools/common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

scripts=$top_srcdir/tests/bench
export SUMAC="$sumac"
mkdir -p meshes peers/mfem/bin peers/dolfinx/bin
for mesh in bracket-tet4 bracket-tet10 plate-hex8; do
  "$sumac" mesh box --cells 1 --type "${mesh#*-}" -o "meshes/$mesh.msh"
done

studies() {
  CELLS=6 CORES=1 "$scripts/studies.sh" plots size && xmllint --noout plots/size.svg &&
    jq -e '.agree and ([.runs[].strategy] | unique | length) == 7 and
      ([.runs[].cells] | unique | length) == 4' plots/size.json
}

# The two devices are one, under two names.
same_bits() {
  SUMAC_DEVICE=$("$sumac" devices --json | jq 'first(.devices[] | select(.type == "cpu")).index') \
    "$scripts/device.sh" meshes --repeat 1 "$@" >report.txt
  same_status=$?
  cat report.txt
  [ $same_status -eq 0 ] && [ "$(grep -cE '^(tet|hex)[-a-z0-9]* +(48|8) .* same bits$' report.txt)" -eq 6 ]
}

unchecked() {
  ! same_bits --memory-limit 1 && [ $same_status -eq 1 ] && [ "$(grep -c 'DID NOT RUN' report.txt)" -eq 6 ]
}

# The mock answers with Sumac's own matrix, after the jq FILTER, in 1000 s.
# beside_mock FILTER STATUS PATTERN
beside_mock() {
  "$sumac" assemble meshes/bracket-tet4.msh --form poisson --json | jq -c "$1"' |
    . + {version: "0", variant: "mock", ranks: 1, reassemble_s: 1000, peak_rss_mb: 1,
      variants: {mock: [1, 1000]}}' >answer.json
  printf '#!/bin/sh\nexec cat answer.json\n' >peers/mfem/bin/mfem_assemble
  printf '#!/bin/sh\nshift 2\nexec "$@"\n' >peers/mfem/bin/mpirun
  printf '#!/bin/sh\nexit 1\n' >peers/dolfinx/bin/python
  chmod +x peers/*/bin/*
  "$scripts/peers.py" meshes --prefix peers --case tet4-poisson --peer mfem --peer dolfinx \
    --cores 1 >report.txt
  mock_status=$?
  cat report.txt
  [ $mock_status -eq "$2" ] && grep "$3" report.txt && grep '^DOLFINx is skipped' report.txt
}

if ! "$sumac" devices --json | jq -e 'any(.devices[]; .type == "cpu")' >/dev/null; then
  skip "the scripts" "no CPU device"
  done_testing
  exit
fi
slow_ok "studies.sh leaves JSON and a plot" studies
slow_ok "device.sh compares six cases" same_bits
slow_ok "and fails if it could not" unchecked
if command -v python3 >/dev/null; then
  slow_ok "peers.py takes an equal matrix" beside_mock . 0 'same nnz, trace and norm'
  slow_ok "but not another" beside_mock '.nnz += 1 | .trace *= 1 + 1e-8' 1 'DIFFERENT nnz, trace$'
else
  skip "peers.py" "no Python"
fi

done_testing
