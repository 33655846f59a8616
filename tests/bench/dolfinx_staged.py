#!/usr/bin/env python3
"""Times DOLFINx's reassembly of one of Sumac's stock forms on a box of tetrahedra.

    dolfinx_staged.py FORM ORDER DIVISIONS

The data are those that staged.sh gives Sumac. Prints one JSON object.
"""

import json
import sys
import time

import basix.ufl
import numpy as np
import ufl
from dolfinx import fem, mesh
from mpi4py import MPI

REPEATS = 5


def element(order, **options):
    """Sumac's nodes are evenly spaced, which the matrix's norm depends on."""
    return basix.ufl.element("P", "tetrahedron", order,
                             lagrange_variant=basix.LagrangeVariant.equispaced, **options)


def poisson(box, order):
    space = fem.functionspace(box, element(order))
    return ufl.inner(ufl.grad(ufl.TrialFunction(space)), ufl.grad(ufl.TestFunction(space))) * ufl.dx


def poisson_dg(box, order):
    space = fem.functionspace(box, element(order, discontinuous=True))
    u, v, normal = ufl.TrialFunction(space), ufl.TestFunction(space), ufl.FacetNormal(box)
    sigma = ufl.avg(10 * (order + 1) ** 2 / ufl.CellDiameter(box))
    facet = (sigma * ufl.jump(u) * ufl.jump(v) - ufl.dot(ufl.avg(ufl.grad(u)), ufl.jump(v, normal))
             - ufl.dot(ufl.avg(ufl.grad(v)), ufl.jump(u, normal)))
    return ufl.inner(ufl.grad(u), ufl.grad(v)) * ufl.dx + facet * ufl.dS


def navier_stokes(box, order):
    pair = basix.ufl.mixed_element([element(order, shape=(3,)), element(order - 1)])
    space = fem.functionspace(box, pair)
    state = fem.Function(space)
    state.x.array[:] = 1
    (u, p), (v, q) = ufl.split(state), ufl.TestFunctions(space)
    stress = 2 * ufl.sym(ufl.grad(u)) - p * ufl.Identity(3)
    stokes = (ufl.inner(stress, ufl.grad(v)) - q * ufl.div(u)) * ufl.dx(degree=2 * order - 2)
    return ufl.derivative(stokes + ufl.dot(ufl.grad(u) * u, v) * ufl.dx(degree=3 * order - 1), state)


def main():
    name, order, divisions = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    world = MPI.COMM_WORLD
    ghosts = mesh.GhostMode.shared_facet if name == "poisson-dg" else mesh.GhostMode.none
    box = mesh.create_unit_cube(world, divisions, divisions, divisions, ghost_mode=ghosts)
    forms = {"poisson": poisson, "poisson-dg": poisson_dg, "navier-stokes": navier_stokes}
    form = fem.form(forms[name](box, order), jit_options={
        "cffi_extra_compile_args": ["-O3", "-march=native", "-ffast-math"], "timeout": 600})
    matrix = fem.create_matrix(form)
    times = []
    for _ in range(REPEATS):
        world.Barrier()
        start = time.perf_counter()
        matrix.set_value(0.0)
        fem.assemble_matrix(matrix, form)
        matrix.scatter_reverse()
        times.append(world.allreduce(time.perf_counter() - start, MPI.MAX))
    norm = float(np.sqrt(matrix.squared_norm()))
    if world.rank == 0:
        print(json.dumps({"assemble": min(times), "frobenius": norm}))


main()
