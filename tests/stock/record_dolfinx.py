#!/usr/bin/env python3
"""Prints tests/stock/dolfinx.tsv, from DOLFINx 0.11 with Gmsh's Python module.

The physics here is written from the textbook, not from Sumac's forms. The data must stay those of
against_dolfinx.c.
"""

import pathlib

import basix.ufl
import dolfinx
import dolfinx.io.gmsh
import gmsh
import numpy as np
import ufl
from dolfinx import fem
from mpi4py import MPI

COMM = MPI.COMM_WORLD
CASES = [
    ("neohookean", "tet4", 1), ("neohookean", "tet10", 2), ("neohookean", "hex8", 1),
    ("navier-stokes", "tri3", 2), ("navier-stokes", "tet4", 2),
    ("poisson-dg", "tri3", 1), ("poisson-dg", "tet4", 2),
]


def read(path):
    gmsh.initialize()
    gmsh.option.setNumber("General.Terminal", 0)
    if COMM.rank == 0:
        gmsh.open(str(path))
    partitioner = dolfinx.mesh.create_cell_partitioner(dolfinx.mesh.GhostMode.shared_facet, 2)
    mesh = dolfinx.io.gmsh.model_to_mesh(
        gmsh.model, COMM, 0, gdim=COMM.bcast(gmsh.model.getDimension()), partitioner=partitioner).mesh
    gmsh.finalize()
    return mesh


def motion(p):
    x, y, z = p
    return np.array([np.sin(2 * y) * np.cos(z) + x * x,
                     np.sin(2 * z) * np.cos(x) - y * y,
                     np.sin(2 * x) * np.cos(y) + z * z])


def neohookean(mesh, order):
    mu, lam = 1 / 2.6, 0.3 / (1.3 * 0.4)
    u = fem.Function(fem.functionspace(mesh, ("Lagrange", order, (3,))))
    u.interpolate(lambda p: 0.05 * motion(p))
    F = ufl.Identity(3) + ufl.grad(u)
    log_j = ufl.ln(ufl.det(F))
    psi = mu / 2 * (ufl.tr(F.T * F) - 3) - mu * log_j + lam / 2 * log_j**2
    degree = 2 * order - (2 if mesh.ufl_cell().is_simplex else 0)
    return u, ufl.derivative(psi * ufl.dx(degree=degree), u)


def navier_stokes(mesh, order):
    mu, rho, dim = 0.1, 2.0, mesh.geometry.dim
    cell = mesh.basix_cell()
    state = fem.Function(fem.functionspace(mesh, basix.ufl.mixed_element([
        basix.ufl.element("Lagrange", cell, order, shape=(dim,)),
        basix.ufl.element("Lagrange", cell, order - 1)])))
    state.sub(0).interpolate(lambda p: motion(p)[:dim])
    state.sub(1).interpolate(lambda p: p[0] * p[1])
    (u, p), (v, q) = ufl.split(state), ufl.TestFunctions(state.function_space)
    return state, (rho * ufl.dot(ufl.dot(u, ufl.nabla_grad(u)), v)
                   + mu * ufl.inner(ufl.grad(u) + ufl.grad(u).T, ufl.grad(v))
                   - p * ufl.div(v) - q * ufl.div(u)) * ufl.dx


def poisson_dg(mesh, order):
    k, f, g = 2.0, 3.0, 0.5
    u = fem.Function(fem.functionspace(mesh, ("DG", order)))
    v, n = ufl.TestFunction(u.function_space), ufl.FacetNormal(mesh)
    sigma = 10 * (order + 1)**2 * k / ufl.CellDiameter(mesh)
    du, dv = k * ufl.grad(u), k * ufl.grad(v)
    return u, ((ufl.dot(du, ufl.grad(v)) - f * v) * ufl.dx
               + (ufl.avg(sigma) * ufl.dot(ufl.jump(u, n), ufl.jump(v, n))
                  - ufl.dot(ufl.avg(du), ufl.jump(v, n))
                  - ufl.dot(ufl.avg(dv), ufl.jump(u, n))) * ufl.dS
               + ((sigma * v - ufl.dot(dv, n)) * (u - g) - ufl.dot(du, n) * v) * ufl.ds)


FORMS = {"neohookean": neohookean, "navier-stokes": navier_stokes, "poisson-dg": poisson_dg}


def probe(space, phase):
    """Nodal values that tell the unknowns apart, whatever their numbering."""
    function = fem.Function(space)
    is_mixed = space.ufl_element().is_mixed
    first = 0
    for field in [function.sub(0), function.sub(1)] if is_mixed else [function]:
        count = field.function_space.value_size
        field.interpolate(lambda p: np.array([
            np.sin(phase + (1 + first + k) * p[0] + 2 * p[1] - phase * p[2]) for k in range(count)]))
        first += count
    return function.x.array


def record():
    print(f"# From DOLFINx {dolfinx.__version__}, by record_dolfinx.py.")
    print("form\tmesh\torder\tunknowns\ttrace\tfrobenius\tvKw\tvF")
    for name, mesh_name, order in CASES:
        mesh = read(pathlib.Path(__file__).parent.parent / "oracle" / f"{mesh_name}.msh")
        state, residual = FORMS[name](mesh, order)
        K = fem.assemble_matrix(fem.form(ufl.derivative(residual, state))).to_scipy().tocsr()
        F = -fem.assemble_vector(fem.form(residual)).array
        v, w = probe(state.function_space, 1), probe(state.function_space, 2)
        figures = K.diagonal().sum(), np.linalg.norm(K.data), v @ (K @ w), v @ F
        print(name, mesh_name, order, len(F), *(f"{x:.15e}" for x in figures), sep="\t")


if __name__ == "__main__":
    record()
