# A syntax error is found before anything runs, whichever library the file imports.
# verdict: compile_error
import cupy


def coulomb(atoms, nAtoms, gs, gSize, grid)
    cupy.asarray(grid).fill(0)
