#!/usr/bin/env python3
"""Runs DOLFINx, MFEM, PETSc and Tpetra beside Sumac on the same cores, and compares the matrices.

The cases and targets are in cases.tsv. All programs use double precision and the same quadrature,
and store the whole matrix. The peers compute K alone. Sumac, with default options, computes F too,
which is zero but in the neo-Hookean case.

  reassembly  The least wall time of the repeats, into a pattern that exists.
  set-up      Numbering, pattern, allocation and a first assembly, without reading the mesh or
              compiling. The peers' ordering and partitioning of the mesh is left out too; Sumac's
              is not. DOLFINx and Sumac show the better of two tries, and MFEM has one.
  memory      Peak resident memory, summed over the processes: a peer's during its set-up, and
              Sumac's from start to end.

Each of a peer's figures is its best over the variants that ran. PETSc and Tpetra have no elements,
so summation.sh times them on given element matrices. The exit status is 1 if a matrix differs or a
program fails; a missed target is only marked.
"""

import argparse
import csv
import json
import math
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile

HERE = pathlib.Path(__file__).resolve().parent
SUMAC = os.environ.get("SUMAC", "build/sumac")
PEERS = {"dolfinx": "DOLFINx", "mfem": "MFEM", "summation": "PETSc and Tpetra"}
SOLID = ["--set", "E=1", "--set", "nu=0.3"]
STATE = "u=0.05*[sin(2*y)*cos(z)+x^2, sin(2*z)*cos(x)-y^2, sin(2*x)*cos(y)+z^2]"
DATA = {"poisson": [], "elasticity": SOLID, "neohookean": [*SOLID, "--state", STATE]}
TOLERANCE = 1e-10
REPEATS, MFEM_REPEATS, QUICK_MFEM_REPEATS = 15, 5, 2


class Failure(Exception):
    pass


def launch(command, environment):
    """The JSON object on the last line that it prints, and its own peak memory in MiB."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen([str(word) for word in command], env=environment,
                                   stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        lines = [line for line in output if line.startswith("{")]
        if process.returncode != 0 or not lines:
            raise Failure(f"{' '.join(process.args)} failed:\n{errors.read()[-2000:]}")
        return json.loads(lines[-1]), usage.ru_maxrss / 1024


def peer_environment(args, peer):
    path = os.environ["PATH"]
    if args.prefix:
        path = f"{args.prefix.resolve() / peer / 'bin'}{os.pathsep}{path}"
    return {**os.environ, "PATH": path, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def is_installed(args, peer):
    environment = peer_environment(args, peer)
    needs = ["mpirun", "python" if peer == "dolfinx" else "mfem_assemble"]
    if not all(shutil.which(program, path=environment["PATH"]) for program in needs):
        return False
    return peer != "dolfinx" or subprocess.run(
        ["python", "-c", "import dolfinx, gmsh, petsc4py"], env=environment,
        capture_output=True, check=False).returncode == 0


def run_sumac(args, case):
    def assemble(repeats):
        return launch([SUMAC, "assemble", args.meshes / case["mesh"], "--form", case["form"],
                       *DATA[case["form"]], "--device", "cpu", "--compute-units", args.cores,
                       "--tuning", "none", "--repeat", repeats, "--json"], os.environ)

    # These also fill the driver's cache of kernels, so the last run needs no compiler's memory.
    setups = [assemble(1)[0]["seconds"] for _ in range(2)]
    result, memory = assemble(REPEATS)
    return {"name": "Sumac", "variant": result["strategy"], "device": result["device"],
            "reassemble_s": result["seconds"]["assemble"], "peak_rss_mb": memory,
            "setup_s": min(seconds["plan"] + seconds["assemble"] for seconds in setups),
            **{key: result[key] for key in ("cells", "nnz", "trace", "frobenius", "checksum")}}


def best_of(peer, results):
    best = min(results, key=lambda result: result["reassemble_s"])
    return {**best, "name": f"{PEERS[peer]} {best['version']}",
            "variant": f"{best['variant']} on {best['ranks']}",
            "setup_s": min(times[0] for result in results for times in result["variants"].values()),
            "peak_rss_mb": min(result["peak_rss_mb"] for result in results)}


def run_dolfinx(args, case):
    command = ["mpirun", "-n", args.cores, "python", HERE / "dolfinx_assemble.py",
               args.meshes / case["mesh"], case["form"], "--repeats", REPEATS,
               *(["--variants", case["dolfinx"]] if args.quick else [])]
    return best_of("dolfinx", [launch(command, peer_environment(args, "dolfinx"))[0]])


def run_mfem(args, case):
    """On several processes it builds a new parallel matrix each time, so one can be faster."""
    counts = {1, args.cores}
    if args.quick:
        counts = {int(case["processes"]) if args.cores == 2 else args.cores}
    choice = [QUICK_MFEM_REPEATS, case["mfem"]] if args.quick else [MFEM_REPEATS]
    return best_of("mfem", [
        launch(["mpirun", "-n", count, "mfem_assemble", args.meshes / case["mesh"], case["form"],
                *choice], peer_environment(args, "mfem"))[0] for count in sorted(counts)])


def differences(ours, theirs):
    return [key for key, tolerance in [("nnz", 0), ("trace", TOLERANCE), ("frobenius", TOLERANCE)]
            if not math.isclose(ours[key], theirs[key], rel_tol=tolerance)]


def print_row(result, remark):
    print(f"  {result['name']:<16}{1e3 * result['reassemble_s']:>14.1f}{result['setup_s']:>11.3f}"
          f"{result['peak_rss_mb']:>10.0f}  {result['variant']}; {remark}", flush=True)


def print_ratios(case, ours, theirs, has_targets):
    speed = theirs["reassemble_s"] / ours["reassemble_s"]
    setup, memory = (ours[key] / theirs[key] for key in ("setup_s", "peak_rss_mb"))
    parts = [(f"{speed:.1f} times as fast", f"at least {case['speed']}", speed >= float(case["speed"])),
             (f"{setup:.2f} of the set-up", f"at most {case['set-up']}", setup <= float(case["set-up"])),
             (f"{memory:.2f} of the memory", "below 1", memory < 1)]
    print(f"  against {theirs['name']}:", ", ".join(
        f"{ratio} ({target}: {'met' if is_met else 'MISSED'})" if has_targets else ratio
        for ratio, target, is_met in parts), flush=True)


def run_case(args, case, peers):
    """The results by program, and whether all ran and agree."""
    print(f"\n{case['case']:<18}{'reassembly, ms':>14}{'set-up, s':>11}{'peak MiB':>10}", flush=True)
    ours = run_sumac(args, case)
    print_row(ours, f"checksum {ours['checksum']}")
    results, is_sound = {}, True
    for peer, run in [("dolfinx", run_dolfinx), ("mfem", run_mfem)]:
        if peer not in peers or case[peer] == "-":
            continue
        try:
            results[peer] = run(args, case)
        except Failure as failure:
            print(f"{sys.argv[0]}: {failure}", file=sys.stderr)
            is_sound = False
            continue
        keys = differences(ours, results[peer])
        print_row(results[peer], f"DIFFERENT {', '.join(keys)}" if keys else "same nnz, trace and norm")
        is_sound = is_sound and not keys
    for peer, theirs in results.items():
        print_ratios(case, ours, theirs, peer == "dolfinx")
    return {"sumac": ours, **results}, is_sound


def draw(args, results):
    """Speeds are relative to the first peer that ran, in the cases that it has."""
    base = next((peer for peer in PEERS if any(peer in row for row in results.values())), None)
    if not base:
        raise Failure("no plot, since no peer ran")
    bars = []
    for name, row in results.items():
        for result in row.values() if base in row else []:
            speed = row[base]["reassemble_s"] / result["reassemble_s"]
            milliseconds = 1e3 * result["reassemble_s"]
            bars += [f"{name}, {row['sumac']['cells']:,} cells", result["name"], speed,
                     f"{speed:.{1 if speed >= 1 else 2}f} ×, "
                     f"{milliseconds:.{1 if milliseconds < 100 else 0}f} ms"]
    device = next(iter(results.values()))["sumac"]["device"]
    subtitle = (f"Double precision, on {args.cores} core{'s' * (args.cores > 1)} of {device}. "
                "Sumac computes K and F, and the others K alone.")
    build = pathlib.Path(shutil.which(SUMAC)).parent
    subprocess.run(["make", "-s", "-C", build, "tests/bench/bar_chart"], check=True,
                   stdout=subprocess.DEVNULL)
    args.plot.write_bytes(subprocess.run(
        [build / "tests/bench/bar_chart", "Reassembling a finite element matrix", subtitle,
         f"speed, as a multiple of {PEERS[base]}'s (more is better)", *map(str, bars)],
        stdout=subprocess.PIPE, check=True).stdout)


def run_summation(args):
    print(flush=True)
    drivers = pathlib.Path(shutil.which(SUMAC)).parent / "tests/bench/drivers"
    environment = {"DRIVERS": str(drivers), "TURNS": "1" if args.quick else "2", **os.environ,
                   "CORES": str(args.cores)}
    return subprocess.run([HERE / "summation.sh"], env=environment, check=False).returncode == 0


def parse_arguments(cases):
    parser = argparse.ArgumentParser(description=__doc__, epilog="SUMAC names the program in its "
                                     "build folder, by default build/sumac.",
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("meshes", type=pathlib.Path, help="the folder that meshes.sh filled")
    parser.add_argument("--prefix", type=pathlib.Path,
                        help="the folder that peers_setup.sh filled (default: look on PATH)")
    parser.add_argument("--quick", action="store_true",
                        help="only the variants of cases.tsv, and fewer repeats of MFEM")
    parser.add_argument("--case", action="append", choices=cases, metavar="NAME", help="default: all")
    parser.add_argument("--peer", action="append", choices=PEERS, help="default: all")
    parser.add_argument("--cores", type=int, default=len(os.sched_getaffinity(0)), help="default: all")
    parser.add_argument("--plot", type=pathlib.Path, help="draw the speeds into this SVG file")
    parser.add_argument("--json", type=pathlib.Path, help="keep every figure in this file")
    args = parser.parse_args()
    args.case, args.peer = args.case or list(cases), args.peer or list(PEERS)
    if args.cores < 1:
        parser.error("--cores must be positive")
    if not shutil.which(SUMAC):
        parser.error(f"there is no {SUMAC}; build it, or name the program in SUMAC")
    for mesh in (args.meshes / cases[name]["mesh"] for name in args.case):
        if not mesh.is_file():
            parser.error(f"there is no {mesh}; meshes.sh makes it")
    for path in filter(None, [args.plot, args.json]):
        if path.is_dir() or not os.access(path.parent, os.W_OK):
            parser.error(f"cannot write {path}")
    return args


def main():
    with open(HERE / "cases.tsv", encoding="utf-8") as table:
        rows = csv.DictReader((line for line in table if not line.startswith("#")), delimiter="\t")
        cases = {row["case"]: row for row in rows}
    args = parse_arguments(cases)
    peers = [peer for peer in args.peer if peer == "summation" or is_installed(args, peer)]
    for peer in args.peer:
        if peer not in peers:
            print(f"{PEERS[peer]} is skipped: it is not installed; see peers_setup.sh and --prefix.")
    print(f"On {args.cores} core{'s' * (args.cores > 1)}. Sumac computes K and F, and the peers K alone.")
    results, is_sound = {}, True
    for name in args.case:
        results[name], is_agreed = run_case(args, cases[name], peers)
        is_sound = is_sound and is_agreed
    if args.json:
        args.json.write_text(json.dumps({"cores": args.cores, "cases": results}, indent=1) + "\n")
    if "summation" in peers:
        is_sound = run_summation(args) and is_sound
    if args.plot:
        draw(args, results)
    return 0 if is_sound else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{sys.argv[0]}: {error}")
