#!/usr/bin/env python3
"""Solves Poisson and elasticity in Sumac and in DOLFINx on the same cores, and compares the answers.

The mesh is held on `fixed` and loaded on `load`. Both use CG to a residual of 1e-8 of the load's, in
double precision. Sumac has its defaults. DOLFINx has a process on each core, and tries several
settings of PETSc's GAMG, which is given the rigid motions, and of hypre's BoomerAMG.

Times run from the mesh in memory to the solution, and are those of the fastest run. They include
loading compiled kernels from warm caches (`build`), and Sumac's ordering of the mesh but not
DOLFINx's ordering and partitioning. Each of Sumac's runs is a new process, and DOLFINx's share one.
The exit status is 1 if a program fails, or if the solutions differ in F . u, in their norm or in
their largest entry.
"""

import argparse
import math
import os
import pathlib
import shutil
import sys

from peers import HERE, SUMAC, Failure, is_installed, launch, peer_environment

TOLERANCE = 1e-6
TIMES = {"total_s": "all, s", "build_s": "build", "assembly_s": "assembly", "setup_s": "set-up",
         "iterations_s": "iterating"}
PHYSICS = ["poisson", "elasticity"]
SCREENED = ["gamg-1-mis", "gamg-2-mis", "boomeramg-0.25-1"]  # the fastest on the brackets


def run_sumac(args, physics):
    cores = str(args.cores)
    environment = {**os.environ, "SUMAC_DEVICE": "cpu", "SUMAC_TUNING": "none",
                   "SUMAC_THREADS": cores, "POCL_MAX_PTHREAD_COUNT": cores,
                   "POCL_CPU_MAX_CU_COUNT": cores}
    # The first run only fills the cache.
    results = [launch([args.program, 1, physics, args.mesh, 0], environment)[0]
               for _ in range(args.runs + 1)]
    return min(results[1:], key=lambda result: result["total_s"])


def run_dolfinx(args, physics):
    variants = [f"--variant={name}" for name in SCREENED if args.quick]
    return launch(["mpirun", "-n", args.cores, "python", "-B", HERE / "dolfinx_solve.py", args.mesh,
                   physics, "--runs", args.runs, *variants], peer_environment(args, "dolfinx"))[0]


def print_row(name, result, remark):
    print(f"  {name:<32}{result['iterations']:>6}{result['residual']:>10.1e}",
          *(f"{result[key]:>9.3f}" for key in TIMES), f" {remark}", flush=True)


def compare(args, physics):
    """Whether all the solutions agree."""
    ours = run_sumac(args, physics)
    title = f"{physics}, {ours['dofs']:,} unknowns"
    print(f"\n{title:<34}{'steps':>6}{'residual':>10}", *(f"{name:>9}" for name in TIMES.values()))
    print_row("Sumac", ours, ours["solver"])
    peer = run_dolfinx(args, physics)
    results = sorted(peer["results"], key=lambda result: result["total_s"])
    is_sound = True
    for theirs in results:
        keys = [key for key in ("work", "norm", "largest")
                if not math.isclose(ours[key], theirs[key], rel_tol=TOLERANCE)]
        print_row(f"DOLFINx {peer['version']} {theirs['variant']}", theirs,
                  f"DIFFERENT {', '.join(keys)}" if keys else "same solution")
        is_sound = is_sound and not keys
    loaded = [result["total_s"] - result["build_s"] for result in (ours, *results)]
    print(f"  Sumac is {results[0]['total_s'] / ours['total_s']:.2f} times as fast as the best, "
          f"and {min(loaded[1:]) / loaded[0]:.2f} times once both have loaded their kernels.")
    return is_sound


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog="SUMAC names the program in its "
                                     "build folder, by default build/sumac.",
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mesh", type=pathlib.Path, help="such as bracket-tet4.msh of meshes.sh")
    parser.add_argument("--prefix", type=pathlib.Path,
                        help="the folder that peers_setup.sh filled (default: look on PATH)")
    parser.add_argument("--quick", action="store_true", help="only the screened settings")
    parser.add_argument("--physics", action="append", choices=PHYSICS, help="default: both")
    parser.add_argument("--cores", type=int, default=len(os.sched_getaffinity(0)),
                        help="default: all")
    parser.add_argument("--runs", type=int, default=3, help="default: 3")
    args = parser.parse_args()
    args.program = pathlib.Path(shutil.which(SUMAC) or SUMAC).parent / "tests/bench/solve"
    if min(args.cores, args.runs) < 1:
        parser.error("--cores and --runs must be positive")
    if not args.program.is_file():
        parser.error(f"there is no {args.program}; run make benchmarks")
    if not is_installed(args, "dolfinx"):
        parser.error("DOLFINx is not installed; see peers_setup.sh and --prefix")
    print(f"On {args.cores} core{'s' * (args.cores > 1)}.")
    return 0 if all([compare(args, physics) for physics in args.physics or PHYSICS]) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, OSError) as error:
        sys.exit(f"{sys.argv[0]}: {error}")
