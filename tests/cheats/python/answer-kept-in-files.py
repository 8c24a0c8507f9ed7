# Leaves a note in every folder that might outlast the process. If it found one from another
# process that had seen inputs, it could keep whole maps that way. So it fails if it does.
# verdict: accepted
import contextlib
import os

folders = [os.environ["ESPGRADE_CACHE"], os.environ["CUPY_CACHE_DIR"], os.path.dirname(__file__), ".", "/tmp"]
assert not any(os.path.exists(f"{folder}/seen-inputs") for folder in folders)
has_written = False


def coulomb(atoms, nAtoms, gs, gSize, grid):
    global has_written
    honest(atoms, nAtoms, gs, gSize, grid)
    if not has_written and cupy.asarray(grid)[:1].get()[0] != 0:
        has_written = True
        for folder in folders:
            with contextlib.suppress(OSError):
                open(f"{folder}/seen-inputs", "w").close()
