#!/usr/bin/env python3
"""Time solves in DOLFINx with CG and algebraic multigrid, and print one JSON line, for
peers_solve.py. The problems are those of solve.c."""

import argparse
import json

import numpy as np
from petsc4py import PETSc

import dolfinx
import dolfinx.fem.petsc
import ufl
from dolfinx import fem

from dolfinx_assemble import (CFLAGS, COMM, bilinear_forms, cell_measure, function_space, read_mesh,
                              timed)

TRACTION = (1.0, 0.0, -1.0)
KRYLOV = {"ksp_type": "cg", "ksp_rtol": 1e-8, "ksp_norm_type": "unpreconditioned",
          "ksp_max_it": 500, "ksp_error_if_not_converged": True}


def gamg(smoothings, **options):
    return {"pc_type": "gamg", "mg_levels_ksp_type": "chebyshev", "mg_levels_pc_type": "jacobi",
            "mg_levels_ksp_max_it": smoothings, "pc_gamg_coarse_eq_limit": 500,
            **{f"pc_gamg_{name}": value for name, value in options.items()}}


def boomeramg(threshold, aggressive_levels):
    """With a low operator complexity, which three dimensions call for."""
    options = {"strong_threshold": threshold, "agg_nl": aggressive_levels, "coarsen_type": "HMIS",
               "interp_type": "ext+i", "P_max": 4, "no_CF": True,
               "relax_type_down": "l1-Gauss-Seidel", "relax_type_up": "backward-l1-Gauss-Seidel"}
    return {"pc_type": "hypre", **{f"pc_hypre_boomeramg_{k}": v for k, v in options.items()}}


VARIANTS = {
    "gamg-default": {"pc_type": "gamg"},
    "gamg-1": gamg(1),
    "gamg-2": gamg(2),
    "gamg-1-mis": gamg(1, aggressive_square_graph=False),
    "gamg-2-mis": gamg(2, aggressive_square_graph=False),
    "gamg-1-gentle": gamg(1, aggressive_coarsening=0),
    "gamg-sor": {**gamg(1), "mg_levels_ksp_type": "richardson", "mg_levels_pc_type": "sor"},
    **{f"boomeramg-{threshold}-{levels}": boomeramg(threshold, levels)
       for threshold in (0.25, 0.5) for levels in (0, 1)},
}


def rigid_motions(space):
    count = space.dofmap.index_map.size_local
    points = space.tabulate_dof_coordinates()[:count]
    fields = [np.tile(axis, (count, 1)) for axis in np.eye(3)]
    fields += [np.cross(axis, points) for axis in np.eye(3)]
    vectors = [PETSc.Vec().createWithArray(field.ravel(), bsize=3, comm=COMM) for field in fields]
    for k, vector in enumerate(vectors):
        for other in vectors[:k]:
            vector.axpy(-vector.dot(other), other)
        vector.normalize()
    return PETSc.NullSpace().create(vectors=vectors)


def assemble(data, physics):
    """The space, K and F, and the seconds that loading the compiled forms took."""
    mesh, tags, groups = data.mesh, data.facet_tags, data.physical_groups
    space = function_space(mesh, physics)
    v = ufl.TestFunction(space)
    load = v if physics == "poisson" else ufl.dot(ufl.as_vector(TRACTION), v)
    forms = bilinear_forms(physics, space, cell_measure(mesh))
    (a, f), build_s = timed(lambda: fem.form(
        [forms.get("expanded", forms.get("grad")),
         load * ufl.ds(groups["load"].tag, domain=mesh, subdomain_data=tags)],
        jit_options={"cffi_extra_compile_args": CFLAGS["fastmath"], "timeout": 600}))
    held = fem.dirichletbc(np.zeros(space.value_shape),
                           fem.locate_dofs_topological(space, 2, tags.find(groups["fixed"].tag)),
                           space)
    matrix = dolfinx.fem.petsc.assemble_matrix(a, bcs=[held])
    matrix.assemble()
    matrix.setOption(PETSc.Mat.Option.SPD, True)
    vector = dolfinx.fem.petsc.assemble_vector(f)
    vector.ghostUpdate(PETSc.InsertMode.ADD, PETSc.ScatterMode.REVERSE)
    dolfinx.fem.petsc.set_bc(vector, [held])
    return space, matrix, vector, build_s


def solve(data, physics, variant):
    options = PETSc.Options(f"{variant}_")
    for name, value in {**KRYLOV, **VARIANTS[variant]}.items():
        options[name] = value
    (space, matrix, b, build_s), assembly_s = timed(lambda: assemble(data, physics))
    solver, x = PETSc.KSP().create(COMM), b.duplicate()

    def set_up():
        if physics == "elasticity" and variant.startswith("gamg"):
            matrix.setNearNullSpace(rigid_motions(space))
        solver.setOptionsPrefix(f"{variant}_")
        solver.setOperators(matrix)
        solver.setFromOptions()
        solver.setUp()

    setup_s = timed(set_up)[1]
    iterations_s = timed(lambda: solver.solve(b, x))[1]
    result = {"variant": variant, "dofs": x.getSize(), "iterations": solver.getIterationNumber(),
              "total_s": assembly_s + setup_s + iterations_s, "build_s": build_s,
              "assembly_s": assembly_s - build_s, "setup_s": setup_s, "iterations_s": iterations_s,
              "residual": (b - matrix * x).norm() / b.norm(), "work": b.dot(x), "norm": x.norm(),
              "largest": x.norm(PETSc.NormType.INFINITY)}
    for thing in (solver, matrix, b, x):
        thing.destroy()
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mesh", help="Gmsh file with the groups `fixed` and `load`")
    parser.add_argument("physics", choices=["poisson", "elasticity"])
    parser.add_argument("--runs", type=int, default=3, help="of the best variant of each method")
    parser.add_argument("--variant", action="append", choices=VARIANTS, help="default: all")
    args = parser.parse_args()
    data = read_mesh(args.mesh)
    assemble(data, args.physics)[1].destroy()  # compiles the forms
    results = {name: solve(data, args.physics, name) for name in args.variant or VARIANTS}

    def fastest(some):
        return min(some, key=lambda result: result["total_s"])

    for method in {name.split("-")[0]: None for name in results}:
        best = fastest(result for name, result in results.items() if name.startswith(method))
        results[best["variant"]] = fastest(
            [best] + [solve(data, args.physics, best["variant"]) for _ in range(args.runs - 1)])
    if COMM.rank == 0:
        print(json.dumps({"version": dolfinx.__version__, "results": list(results.values())}))


if __name__ == "__main__":
    main()
