#!/usr/bin/env python3
"""Time matrix assembly in DOLFINx and print one JSON line, for peers.py."""

import argparse
import gc
import json
import os
import time

import numpy as np
from mpi4py import MPI
from petsc4py import PETSc

import dolfinx
import dolfinx.fem.petsc
import dolfinx.io.gmsh
import ufl
from dolfinx import fem

COMM = MPI.COMM_WORLD
YOUNG, POISSON_RATIO = 1.0, 0.3
MU = YOUNG / (2 * (1 + POISSON_RATIO))
LAMBDA = YOUNG * POISSON_RATIO / ((1 + POISSON_RATIO) * (1 - 2 * POISSON_RATIO))
CFLAGS = {
    "O3": ["-O3", "-march=native"],
    "fastmath": ["-O3", "-march=native", "-ffast-math"],
}


def displacement(x):
    """State at which the neo-Hookean tangent is evaluated."""
    return 0.05 * np.array([
        np.sin(2 * x[1]) * np.cos(x[2]) + x[0] ** 2,
        np.sin(2 * x[2]) * np.cos(x[0]) - x[1] ** 2,
        np.sin(2 * x[0]) * np.cos(x[1]) + x[2] ** 2,
    ])


def read_mesh(path):
    """The partitioned mesh, with its groups."""
    import gmsh
    gmsh.initialize()
    gmsh.option.setNumber("General.Terminal", 0)
    if COMM.rank == 0:
        gmsh.open(path)
    partitioner = dolfinx.mesh.create_cell_partitioner(dolfinx.mesh.GhostMode.none, 2)
    data = dolfinx.io.gmsh.model_to_mesh(gmsh.model, COMM, 0, partitioner=partitioner)
    gmsh.finalize()
    return data


def order_of(mesh):
    return mesh.ufl_domain().ufl_coordinate_element().degree


def cell_measure(mesh):
    """1 point on tet4, 4 points on tet10, 2x2x2 Gauss on hex8."""
    simplex = mesh.topology.cell_type == dolfinx.mesh.CellType.tetrahedron
    return ufl.dx(domain=mesh, degree=2 * (order_of(mesh) - simplex))


def function_space(mesh, physics):
    shape = () if physics == "poisson" else ((3,),)
    return fem.functionspace(mesh, ("Lagrange", order_of(mesh), *shape))


def bilinear_forms(physics, space, dx):
    """Equivalent ways to write the form, by name; they compile differently."""
    u, v = ufl.TrialFunction(space), ufl.TestFunction(space)
    du, dv = ufl.grad(u), ufl.grad(v)
    if physics == "poisson":
        return {"grad": ufl.inner(du, dv) * dx}
    if physics == "elasticity":
        stress = LAMBDA * ufl.tr(du) * ufl.Identity(3) + 2 * MU * ufl.sym(du)
        expanded = LAMBDA * ufl.div(u) * ufl.div(v) + MU * ufl.inner(du + du.T, dv)
        return {"stress": ufl.inner(stress, ufl.sym(dv)) * dx, "expanded": expanded * dx}

    w = fem.Function(space)
    w.interpolate(displacement)
    F = ufl.Identity(3) + ufl.grad(w)
    log_j = ufl.ln(ufl.det(F))
    psi = MU / 2 * (ufl.inner(F, F) - 3) - MU * log_j + LAMBDA / 2 * log_j**2
    gu, gv = du * ufl.inv(F), dv * ufl.inv(F)
    closed = (MU * ufl.inner(du, dv) + (MU - LAMBDA * log_j) * ufl.tr(gu * gv)
              + LAMBDA * ufl.tr(gu) * ufl.tr(gv))
    return {"derivative": ufl.derivative(ufl.derivative(psi * dx, w, v), w, u),
            "closed": closed * dx}


class NativeMatrix:
    def __init__(self, form):
        self.form, self.A = form, fem.create_matrix(form)

    def assemble(self):
        self.A.set_value(0.0)
        fem.assemble_matrix(self.A, self.form)
        self.A.scatter_reverse()

    def invariants(self):
        A, bs = self.A, self.A.block_size[0]
        rows = A.index_map(0).size_local
        count = int(A.indptr[rows])
        row_of = np.repeat(np.arange(rows, dtype=np.int32), np.diff(A.indptr[:rows + 1]))
        diagonal = A.data.reshape(-1, bs, bs)[:count][A.indices[:count] == row_of]
        return (COMM.allreduce(count * bs * bs),
                COMM.allreduce(float(np.einsum("nii->", diagonal))),
                float(np.sqrt(A.squared_norm())))

    def destroy(self):
        del self.A


class PetscMatrix:
    def __init__(self, form, kind):
        self.form, self.A = form, dolfinx.fem.petsc.create_matrix(form, kind)

    def assemble(self):
        self.A.zeroEntries()
        dolfinx.fem.petsc.assemble_matrix(self.A, self.form)
        self.A.assemble()

    def invariants(self):
        nnz = self.A.getInfo(PETSc.Mat.InfoType.GLOBAL_SUM)["nz_used"]
        return int(nnz), self.A.getDiagonal().sum(), self.A.norm(PETSc.NormType.FROBENIUS)

    def destroy(self):
        self.A.destroy()


MATRICES = {
    "csr": NativeMatrix,
    "aij": lambda form: PetscMatrix(form, "aij"),
    "baij": lambda form: PetscMatrix(form, "baij"),
}


def timed(function):
    """Return function() and the wall time of the slowest rank."""
    COMM.Barrier()
    start = time.perf_counter()
    result = function()
    return result, COMM.allreduce(time.perf_counter() - start, MPI.MAX)


def reset_peak_rss():
    gc.collect()
    with open("/proc/self/clear_refs", "w") as file:
        file.write("5")


def peak_rss_mb():
    with open("/proc/self/status") as file:
        kib = next(int(line.split()[1]) for line in file if line.startswith("VmHWM"))
    return round(COMM.allreduce(kib) / 1024)


def measure(form, kind, setups, repeats):
    def first_assembly():
        matrix = MATRICES[kind](form)
        matrix.assemble()
        return matrix

    reset_peak_rss()
    matrix, first = timed(first_assembly)
    rss = peak_rss_mb()
    for _ in range(setups - 1):
        matrix.destroy()
        matrix, seconds = timed(first_assembly)
        first = min(first, seconds)
    again = min(timed(matrix.assemble)[1] for _ in range(repeats))
    nnz, trace, frobenius = matrix.invariants()
    matrix.destroy()
    return {"nnz": nnz, "setup_s": first, "reassemble_s": again, "peak_rss_mb": rss,
            "trace": trace, "frobenius": frobenius}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mesh", help="Gmsh file of tet4, tet10 or hex8 cells")
    parser.add_argument("physics", choices=["poisson", "elasticity", "neohookean"])
    parser.add_argument("--repeats", type=int, default=5, help="timed reassemblies")
    parser.add_argument("--setups", type=int, default=2, help="timed set-ups")
    parser.add_argument("--variants", help="comma-separated FORM/FLAGS/MATRIX (default: all)")
    args = parser.parse_args()

    if not os.path.isfile(args.mesh):
        parser.error(f"no such file: {args.mesh}")
    mesh, mesh_s = timed(lambda: read_mesh(args.mesh).mesh)
    dx = cell_measure(mesh)
    space, dofmap_s = timed(lambda: function_space(mesh, args.physics))
    forms = bilinear_forms(args.physics, space, dx)

    if args.variants:
        variants = args.variants.split(",")
    else:
        kinds = ["csr", "aij"] if args.physics == "poisson" else list(MATRICES)
        variants = [f"{f}/{c}/{k}" for f in forms for c in CFLAGS for k in kinds]

    results = {}
    for variant in variants:
        name, flags, kind = variant.split("/")
        form = fem.form(forms[name], jit_options={
            "cffi_extra_compile_args": CFLAGS[flags], "timeout": 600})
        results[variant] = measure(form, kind, args.setups, args.repeats)
        results[variant]["setup_s"] += dofmap_s

    best = min(results, key=lambda variant: results[variant]["reassemble_s"])
    for result in results.values():
        for key in ("trace", "frobenius"):
            assert np.isclose(result[key], results[best][key], rtol=1e-9, atol=0), results
    if COMM.rank == 0:
        print(json.dumps({
            "peer": "dolfinx", "version": dolfinx.__version__,
            "mesh": os.path.basename(args.mesh), "physics": args.physics, "ranks": COMM.size,
            "elements": mesh.topology.index_map(3).size_global,
            "dofs": space.dofmap.index_map.size_global * space.dofmap.index_map_bs,
            "variant": best, **results[best],
            "peak_rss_mb": min(result["peak_rss_mb"] for result in results.values()),
            "mesh_s": mesh_s, "repeats": args.repeats,
            "variants": {variant: [round(r["setup_s"], 4), round(r["reassemble_s"], 4)]
                         for variant, r in results.items()},
        }))


if __name__ == "__main__":
    main()
