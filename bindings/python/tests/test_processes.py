"""Signals and forks. Each case runs in a process of its own, which is killed if it hangs."""

import os
import subprocess
import sys
import textwrap

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it needs fork and POSIX signals")

PRELUDE = """
import os, signal, threading, time, warnings
import numpy as np, trimesh
from meshblade import Mesh

def ball(subdivisions):
    sphere = trimesh.creation.icosphere(subdivisions)
    return np.array(sphere.vertices), np.array(sphere.faces)
"""


def run(code):
    subprocess.run([sys.executable, "-c", PRELUDE + textwrap.dedent(code)], check=True, timeout=120)


# Each would take many minutes, so it ends within the time-out only if it is stopped.
@pytest.mark.parametrize(
    "call",
    [
        "mesh.pick(np.zeros((2_000_000, 3)), [1, 0, 0], radius=2, threads=1)",
        "mesh.pick(np.zeros((2_000_000, 3)), [1, 0, 0], radius=2, threads=3)",
        # The calling thread's own share misses, so it is waiting for the other when the signal comes.
        "mesh.pick(np.repeat([[99, 0, 0], [0, 0, 0]], 1_000_000, 0), [1, 0, 0], radius=2, threads=2)",
    ],
)
def test_ctrl_c_stops_a_batch_of_rays(call):
    run(f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        mesh = Mesh(*ball(6))
        threading.Timer(2, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            {call}
        except KeyboardInterrupt:
            assert mesh.pick([0, 0, 0], [1, 0, 0]).hit
        else:
            raise SystemExit("it was not stopped")
    """)


@pytest.mark.skipif(sys.platform != "linux", reason="it counts threads in /proc")
@pytest.mark.parametrize(
    "call",
    [
        "mesh.cut(random.normal(size=(128, 3)) * 0.2, random.normal(size=(128, 3)))",
        "Mesh(random.random((9_000_000, 3), np.float32))",
    ],
)
def test_ctrl_c_ends_a_call_while_the_core_is_still_at_work(call):
    run(f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        mesh, random, go = Mesh(*ball(5)), np.random.default_rng(1), threading.Event()
        threads = lambda: set(os.listdir("/proc/self/task"))

        def interrupt_once_work_has_begun():
            go.wait()
            while not threads() - before:
                time.sleep(0.001)
            os.kill(os.getpid(), signal.SIGINT)

        threading.Thread(target=interrupt_once_work_has_begun, daemon=True).start()
        before = threads()
        go.set()
        try:
            {call}
        except KeyboardInterrupt:
            assert threads() - before, "the work had ended"
            assert [piece.is_closed for piece in mesh.cut([0, 0, 0.1], [0, 0, 1])] == [True, True]
        else:
            raise SystemExit("it was not stopped")
    """)


@pytest.mark.parametrize(
    "work",
    [
        "mesh.vertices, mesh.source_faces",
        "mesh.pick(rays, rays).point",
        "mesh.cut([0, 0, 0.1], [0, 0, 1], islands=True)[0].volume",
    ],
)
def test_a_child_that_is_forked_during_another_threads_work_can_do_the_same(work):
    run(f"""
        warnings.simplefilter("ignore", DeprecationWarning)
        arrays, rays = ball(6), np.random.default_rng(1).normal(size=(50_000, 3))
        work = lambda mesh: ({work})
        for attempt in range(12):
            # A new mesh has filled none of its caches.
            mesh = Mesh(*arrays)
            thread = threading.Thread(target=work, args=[mesh])
            thread.start()
            time.sleep(attempt * 0.001)
            if (child := os.fork()) == 0:
                signal.alarm(30)
                work(mesh)
                os._exit(0)
            thread.join()
            assert os.waitpid(child, 0)[1] == 0, "the child hung, or failed"
    """)
