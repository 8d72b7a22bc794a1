"""Running out of memory, and giving it back. Each case runs in a process of its own, since a failure is an abort."""

import subprocess
import sys
import textwrap

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs a limit on address space")

PRELUDE = """
import resource
import numpy as np, trimesh
import meshblade
from meshblade import Mesh

def megabytes():
    with open("/proc/self/statm") as sizes:
        return int(sizes.read().split()[0]) * resource.getpagesize() / 1e6

def starved(call, step):
    '''Gives a call a little more memory each time, until it succeeds.'''
    unlimited = resource.getrlimit(resource.RLIMIT_AS)
    for refusals in range(1000):
        meshblade.release_memory()
        resource.setrlimit(resource.RLIMIT_AS, (int((megabytes() + step * refusals) * 1e6), unlimited[1]))
        try:
            result = call()
        except MemoryError:
            continue
        finally:
            resource.setrlimit(resource.RLIMIT_AS, unlimited)
        assert refusals > 0
        return result
    raise SystemExit("it never succeeded")

def rod(sides):
    cylinder = trimesh.creation.cylinder(1, 2, sides)
    return np.array(cylinder.vertices, np.float32), np.array(cylinder.faces, np.uint32)
"""


def run(code):
    # A fixed threshold makes glibc give large blocks back at once, so that the process's size says what is in use.
    environment = {"MALLOC_MMAP_THRESHOLD_": "131072", "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-c", PRELUDE + textwrap.dedent(code)], check=True, timeout=300, env=environment)


def test_building_cutting_and_exporting_raise_memory_error_and_then_work():
    run("""
        vertices, faces = rod(20_000)
        mesh = starved(lambda: Mesh(vertices, faces), 1)
        pieces = starved(lambda: mesh.cut([0, 0, 0.5], [0, 0, 1], islands=True), 2)
        assert np.allclose([piece.volume for piece in pieces], [0.5 * np.pi, 1.5 * np.pi], 1e-4)
        assert len(starved(lambda: pieces[0].faces, 0.5)) == len(starved(lambda: pieces[0].source_faces, 0.5))
        assert np.array_equal(mesh.faces, faces)
    """)


def test_work_that_has_its_own_thread_raises_memory_error_too():
    run("""
        vertices, faces = rod(260_000)
        mesh = starved(lambda: Mesh(vertices, faces), 20)
        assert len(mesh.faces) == len(faces)
    """)


def test_release_memory_frees_what_a_large_cut_kept():
    run("""
        mesh = Mesh(*rod(50_000))
        before = megabytes()
        mesh.cut([0, 0, 0.5], [0, 0, 1])
        held = megabytes() - before
        meshblade.release_memory()
        assert held > 30 and megabytes() - before < held / 4, (held, megabytes() - before)
    """)
