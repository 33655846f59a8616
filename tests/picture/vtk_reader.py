"""Opens VTU files with VTK's reader, and reports in TAP whether VTK finds in them what Sumac meant.

Each line of the input has the degree of the polynomial "u", the mesh's measure, and a path.
The worst errors over all the files follow as a comment.
"""

import itertools
import math
import os
import sys

from vtkmodules.vtkCommonCore import reference
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

worst = {"interpolation": 0, "measure": 0}


def polynomial(x, degree):
    return (0.3 + x[0] - 0.7 * x[1] + 0.4 * x[2]) ** degree + (x[1] + 0.5 * x[2]) ** degree


def gauss_rule(count):
    """On [0, 1], from the roots of the Legendre polynomial."""
    for root in range(count):
        x = math.cos(math.pi * (root + 0.75) / (count + 0.5))
        for _ in range(8):
            before, value = 1, x
            for n in range(2, count + 1):
                before, value = value, ((2 * n - 1) * x * value - (n - 1) * before) / n
            slope = count * (x * value - before) / (x * x - 1)
            x -= value / slope
        yield (1 + x) / 2, 1 / ((1 - x * x) * slope * slope)


def locate(cell, cube):
    """The position and the shape functions at a point of the unit cube, folded onto the cell."""
    r, s, t = cube
    name = cell.GetClassName()
    if "Tetra" in name:
        r, s = r * (1 - s) * (1 - t), s * (1 - t)
    elif "Triangle" in name or "Wedge" in name:
        r *= 1 - s
    position, weights = [0.0] * 3, [0.0] * cell.GetNumberOfPoints()
    cell.EvaluateLocation(reference(0), (r, s, t), position, weights)
    return position, weights


def jacobian(cell, cube, step=1e-5):
    rows = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    for axis in range(cell.GetCellDimension()):
        low, high = (
            locate(cell, [c + way * (d == axis) for d, c in enumerate(cube)])[0]
            for way in (-step, step)
        )
        rows[axis] = [(b - a) / (2 * step) for a, b in zip(low, high)]
    a, b, c = rows
    return sum(a[d] * (b[d - 2] * c[d - 1] - b[d - 1] * c[d - 2]) for d in range(3))


def faults(degree, measure, path):
    reader = vtkXMLUnstructuredGridReader()
    reader.SetFileName(path)
    sizer = vtkCellSizeFilter()
    sizer.SetInputConnection(reader.GetOutputPort())
    sizer.Update()
    grid = sizer.GetOutput()
    if grid.GetNumberOfCells() == 0:
        yield "no cells"
        return
    dimension = grid.GetCell(0).GetCellDimension()
    array = grid.GetCellData().GetArray(("Length", "Area", "Volume")[dimension - 1])
    sizes = [array.GetValue(c) for c in range(grid.GetNumberOfCells())]
    # The filter measures straight pieces of a cell, so it is exact only where those are the cell.
    if min(sizes) <= 0 or abs(sum(sizes) / measure - 1) > (0.02 if "bent" in path else 1e-12):
        yield f"vtkCellSizeFilter gives {sum(sizes)}, and {min(sizes)} for a cell, not {measure}"

    u, unbent = (grid.GetPointData().GetArray(name) for name in ("u", "X"))
    rule, integral = list(gauss_rule(degree + 2)), 0
    for index in range(grid.GetNumberOfCells()):
        cell = grid.GetCell(index)
        points = [cell.GetPointId(k) for k in range(cell.GetNumberOfPoints())]
        for cube in (0.13, 0.29, 0.71), (0.83, 0.41, 0.19):
            weights = list(zip(locate(cell, cube)[1], points))
            value = sum(w * u.GetValue(p) for w, p in weights)
            x = [sum(w * unbent.GetComponent(p, d) for w, p in weights) for d in range(3)]
            worst["interpolation"] = max(worst["interpolation"], abs(value - polynomial(x, degree)))
            if not abs(value - polynomial(x, degree)) < 1e-12:
                yield f"cell {index} interpolates {value}, not {polynomial(x, degree)}"
        for places in itertools.product(rule, repeat=dimension):
            density = jacobian(cell, [x for x, _ in places] + [0] * (3 - dimension))
            if density <= 0:
                yield f"cell {index} is inverted"
            integral += density * math.prod(weight for _, weight in places)
    worst["measure"] = max(worst["measure"], abs(integral / measure - 1))
    if not abs(integral / measure - 1) < 1e-7:
        yield f"VTK's shape functions enclose {integral}, not {measure}"


def main():
    lines = sys.stdin.read().splitlines()
    for number, line in enumerate(lines, 1):
        degree, measure, path = line.split(" ", 2)
        fault = next(faults(int(degree), float(measure), path), None)
        print(f"{'not ok' if fault else 'ok'} {number} - {os.path.basename(path)}")
        if fault:
            print(f"# {fault}")
    print("# worst errors:", ", ".join(f"{name} {error:.1e}" for name, error in worst.items()))
    print(f"1..{len(lines)}")


main()
