import copy
import pickle
import re
import subprocess
import sys
import threading
from pathlib import Path

import meshblade
import numpy as np
import pytest
import trimesh
from meshblade import Mesh
from numpy.testing import assert_allclose, assert_array_equal

ROOT = Path(__file__).parents[3]
BOX = trimesh.creation.box()
X = [1, 0, 0]


def volumes(pieces):
    return [round(piece.volume, 5) for piece in pieces]


def test_the_installed_wheel_is_what_is_tested():
    assert "site-packages" in meshblade.__file__ and meshblade._core.__file__.endswith((".abi3.so", ".pyd"))


def test_picks_and_cuts_give_the_hash_that_rust_gives():
    lines = [line.split() for line in (ROOT / "crates/meshblade-testkit/portable.txt").read_text().splitlines()]
    given = {words[0]: np.array(words[1:], float) for words in lines if words[0] != "#"}
    mesh = Mesh(given["positions"].reshape(-1, 3), given["indices"].reshape(-1, 3), uvs=given["uvs"].reshape(-1, 2))
    rays, words = given["rays"].reshape(-1, 6), []
    for *normal, offset in given["planes"].reshape(-1, 4):
        hits = mesh.pick(rays[:, :3], rays[:, 3:])
        t = (hits.distance / np.linalg.norm(rays[:, 3:], axis=1)).astype(np.float32)
        words.append(np.stack([t.view(np.int32), hits.source_face], 1)[hits.hit])
        pieces = mesh.cut(np.array(normal) * offset / np.dot(normal, normal), normal, cap_uv=1)
        for mesh in pieces if pieces.is_cut else []:
            words += [mesh.vertices, mesh.uvs, mesh.faces]
    total = 2166136261
    for word in np.concatenate([array.view(np.uint32).ravel() for array in words]).tolist():
        total = (total ^ word) * 16777619 % 2**32
    assert total == given["hash"][0]


@pytest.mark.parametrize("dtype", ["f2", "f4", ">f4", "f8", "i1", "u2", ">i4", "i8", "u8"])
@pytest.mark.parametrize(
    "layout",
    [np.ascontiguousarray, np.asfortranarray, lambda array: np.repeat(array[::-1], 2, 1)[::-1, ::2], np.ndarray.tolist],
)
def test_any_dtype_order_and_stride(dtype, layout):
    def given(values):
        return layout(np.array(values).astype(dtype))

    mesh = Mesh(given((BOX.vertices + 0.5) * [2, 4, 6]), given(BOX.faces))
    assert mesh.is_closed and mesh.volume == pytest.approx(48)
    assert_allclose(
        mesh.pick(given([[0, 1, 1], [1, 1, 2]]), given([[0, 0, 2], [0, 3, 0]]), faces="back").distance[1], 3
    )


def test_rays_agree_with_a_plain_loop_on_any_threads():
    ball, random = trimesh.creation.icosphere(2), np.random.default_rng(1)
    origins, directions = random.normal(size=(50, 100, 3)) * 2, random.normal(size=(50, 100, 3))
    a, b, c = ball.triangles.transpose(1, 0, 2)
    matrices = np.stack(np.broadcast_arrays(-directions[..., None, :], b - a, c - a), -1)
    t, u, v = np.moveaxis(np.linalg.solve(matrices, (origins[..., None, :] - a)[..., None])[..., 0], -1, 0)
    t[(t < 0) | (u < 0) | (v < 0) | (u + v > 1)] = np.inf
    for threads in [1, 3]:
        hits = Mesh.from_trimesh(ball).pick(origins, directions, threads=threads)
        assert_allclose(hits.distance, t.min(-1) * np.linalg.norm(directions, axis=-1), atol=1e-4)
        assert_array_equal(hits.face, np.where(hits.hit, t.argmin(-1), -1))
        assert_allclose(hits.face_normal[hits.hit], ball.face_normals[hits.face[hits.hit]], atol=1e-5)
        assert np.isnan(hits.point[~hits.hit]).all() and hits.point.shape == (50, 100, 3) and hits.hit.sum() > 200


def test_many_meshes_reach_and_thickness():
    near = Mesh.from_trimesh(BOX)
    far = near.transformed([[-2, 0, 0, 5], [0, 2, 0, 0], [0, 0, 2, 0], [0, 0, 0, 1]])
    origins = [[-3, 0.1, 0.2], [-3, 0.8, 0], [-3, 1.1, 0]]
    hits = meshblade.pick([far, near], origins, X)
    assert hits.mesh.tolist() == [1, 0, -1] and hits.distance.tolist() == [2.5, 7, np.inf]
    assert meshblade.pick([far, near], origins, [9, 0, 0], max_distance=5).hit.tolist() == [True, False, False]
    assert far.pick(origins, X, radius=0.2).hit.all() and far.to_trimesh().volume == pytest.approx(8)
    assert near.pick(origins[0], X).distance.shape == () and near.pick(np.zeros((0, 3)), X).point.shape == (0, 3)


def test_a_batch_releases_the_gil():
    mesh, seen, state = Mesh.from_trimesh(trimesh.creation.icosphere(5)), [], ["before"]
    batch = mesh.pick(np.random.default_rng(1).normal(size=(500_000, 3)), X, threads=1)._batch
    go, interval = threading.Event(), sys.getswitchinterval()
    watcher = threading.Thread(target=lambda: (go.wait(), seen.append(state[0])))
    watcher.start()
    # The watcher can now run only when this thread gives up the GIL.
    sys.setswitchinterval(1000)
    go.set()
    state[0] = "during"
    meshblade._core.pick(batch)
    state[0] = "after"
    sys.setswitchinterval(interval)
    watcher.join()
    assert seen == ["during"]


def test_cuts_sections_islands_mass_and_hulls():
    box = Mesh(BOX.vertices, BOX.faces, attributes={"heat": BOX.vertices[:, 0] * 2})
    front, back = pieces = box.cut([0.25, 0, 0], X)
    assert volumes(pieces) == [0.25, 0.75] and (front.sides, back.sides) == (("front",), ("back",))
    assert back.to_trimesh().is_watertight and back.hull().volume == pytest.approx(0.75)
    assert_allclose(back.inertia, back.to_trimesh().moment_inertia, atol=1e-6)
    assert_allclose(back.center_of_mass, [-0.125, 0, 0], atol=1e-7)
    skin = np.unique(back.faces[~back.is_cap])
    assert_allclose(back.attributes["heat"][skin], back.vertices[skin, 0] * 2)
    assert (back.vertices[back.faces[back.is_cap], 0] == 0.25).all() and back.area == pytest.approx(5)
    assert len(box.cut([0, 0, 0], np.eye(3))) == 8 and not box.cut([0, 0, 0], X, cap=False)[0].is_closed
    assert volumes(box.cut([9, 0, 0], X)) == [1] and box.cut([9, 0, 0], X, keep="front") == []

    ring = Mesh.from_trimesh(trimesh.creation.torus(1, 0.3))
    assert [outline.kind for outline in ring.section([0, 0, 0.01], [0, 0, 1])] == ["outer", "hole"]
    arc = ring.cut([0.1, 0, 0], X, keep="front")[0]
    assert [len(arc.cut([0.4, 0, 0], X, islands=islands)) for islands in (False, True)] == [2, 3]
    assert len(ring.cut(blade=[[0, 0.01, -2], [3, 0.01, 0], [0, 0.01, 2]])) == 1


def test_keep_drops_nothing_that_a_blade_misses():
    for keep in ["front", "back"]:
        assert volumes(CUBE.cut(blade=[[5, 0, 0], [5, 1, 0], [5, 0, 1]], keep=keep)) == [1]


def test_float64_far_from_the_origin_stays_right(tmp_path):
    center = np.array([500000.1, 5600000.2, 120])
    vertices = BOX.vertices * [8.3, 6.4, 3] + center
    built = Mesh(vertices, BOX.faces)
    trimesh.Trimesh(vertices, BOX.faces).export(tmp_path / "far.obj")
    meshblade.save(tmp_path / "far.glb", built)
    loaded = [*meshblade.load(tmp_path / "far.obj"), *meshblade.load(tmp_path / "far.glb")]
    for mesh in [built, pickle.loads(pickle.dumps(built)), *loaded]:
        assert mesh.volume == pytest.approx(159.36) and mesh.to_trimesh().volume == pytest.approx(159.36, rel=1e-4)
        assert_allclose(mesh.bounds, [vertices.min(0), vertices.max(0)], rtol=0, atol=1e-5)
        assert_allclose(mesh.center_of_mass, center, rtol=0, atol=1e-5)
        assert mesh.pick(center + [0.3, -9, 0.2], [0, 1, 0]).distance == pytest.approx(5.8)
        front, back = pieces = mesh.cut(center + [0, 1.6, 0], [0, 1, 0])
        assert [front.volume, back.volume, front.hull().volume] == pytest.approx([39.84, 119.52, 39.84], rel=1e-5)
        for points in [pieces.outlines[0].points, front.bounds[:1], front.hull().bounds[:1]]:
            assert_allclose(points[:, 1], center[1] + 1.6, rtol=0, atol=1e-5)
    assert_allclose(built.vertices, vertices, rtol=0, atol=1e-6)


def test_a_mesh_near_the_origin_and_its_crumbs_stay_float32():
    mesh = Mesh(BOX.vertices + 100, BOX.faces)
    crumb = mesh.cut([100.49] * 3, np.eye(3), keep="front")[0]
    assert mesh.vertices.dtype == crumb.vertices.dtype == mesh.transformed(np.eye(4)).vertices.dtype == np.float32
    with pytest.raises(ValueError, match="position of vertex 3"):
        Mesh(np.where(np.arange(8)[:, None] == 3, np.nan, BOX.vertices + 1e7), BOX.faces)


def test_a_hit_names_a_face_of_the_mesh_or_piece():
    ring, random = trimesh.creation.torus(1, 0.3), np.random.default_rng(2)
    whole = Mesh.from_trimesh(ring)
    assert_array_equal(whole.faces, ring.faces)
    for mesh in [whole, *whole.cut([0.1, 0, 0], X)]:
        hits = mesh.pick(random.normal(size=(2000, 3)), random.normal(size=(2000, 3)))
        a, b, c = mesh.vertices[mesh.faces[hits.face[hits.hit]]].transpose(1, 0, 2)
        u, v = hits.barycentric[hits.hit].T[..., None]
        assert_allclose(a + u * (b - a) + v * (c - a), hits.point[hits.hit], atol=1e-5)
        assert_array_equal(mesh.source_faces[hits.face[hits.hit]], hits.source_face[hits.hit])


def test_pickles_and_many_sections():
    piece = Mesh(BOX.vertices, BOX.faces, attributes={"heat": np.ones(8)}, name="box").cut([0.25, 0, 0], X)[0]
    again = pickle.loads(pickle.dumps(piece))
    assert (again.name, again.sides, again.volume) == ("box", ("front",), pytest.approx(0.25))
    assert_array_equal(again.attributes["heat"], piece.attributes["heat"])
    assert copy.deepcopy(piece) is piece and piece.bounds[0, 0] == 0.25
    assert [outline.plane for outline in piece.section(np.linspace([0, -0.4, 0], [0, 0.4, 0], 200), [0, 1, 0])] == [
        *range(200)
    ]


def test_trimesh_keeps_uvs_material_and_colours():
    textured, colored = BOX.copy(), BOX.copy()
    textured.visual = trimesh.visual.TextureVisuals(uv=BOX.vertices[:, :2] + 0.5)
    colored.visual.vertex_colors = [10, 20, 30, 255]
    piece = Mesh.from_trimesh(textured).cut([0.25, 0, 0], X)[0]
    back, skin = piece.to_trimesh(), np.unique(piece.faces[~piece.is_cap])
    assert_allclose(back.visual.uv[skin], back.vertices[skin, :2] + 0.5)
    assert back.visual.material is textured.visual.material
    assert (Mesh.from_trimesh(colored).to_trimesh().visual.vertex_colors == [10, 20, 30, 255]).all()


def test_trimesh_keeps_colours_for_each_face():
    colored = BOX.copy()
    colored.visual.face_colors = colors = [[20 * face, 255 - 20 * (face % 3), 0, 255] for face in range(12)]
    mesh = Mesh.from_trimesh(colored)
    assert mesh.is_closed and mesh.to_trimesh().is_watertight
    assert_array_equal(mesh.to_trimesh().visual.face_colors, colors)
    for piece in mesh.cut([0.1, 0, 0], [1, 0.3, 0.2]):
        skin = ~piece.is_cap
        wanted = np.array(colors)[piece.source_faces[skin]]
        assert_allclose(piece.colors[piece.faces[skin]] * 255, np.stack([wanted] * 3, 1), atol=1e-3)
        for back in [piece.to_trimesh(), pickle.loads(pickle.dumps(piece)).to_trimesh()]:
            assert back.is_watertight and back.visual.kind == "face"
            assert_array_equal(back.visual.face_colors[skin], wanted)


@pytest.mark.parametrize("extension", ["glb", "gltf", "obj", "stl", "ply"])
def test_files(tmp_path, extension):
    path, (melon,) = tmp_path / f"halves é.{extension}", meshblade.load(ROOT / "samples/watermelon.glb")
    meshblade.save(path, melon.cut([0.1, 0, 0], X))
    assert sum(mesh.volume for mesh in meshblade.load(path)) == pytest.approx(melon.volume)
    meshblade.save(path, Mesh(BOX.vertices, BOX.faces, uvs=BOX.vertices[:, :2]).transformed(np.diag([2, 1, 1, 1])))
    (box,) = meshblade.load(path)
    assert box.volume == pytest.approx(2)
    if extension != "stl":
        assert_allclose(box.uvs, box.vertices[:, :2] / [2, 1])


def test_uvs_and_textures_are_those_that_trimesh_reads(tmp_path):
    (melon,) = meshblade.load(ROOT / "samples/watermelon.glb")
    assert_allclose(melon.uvs, trimesh.load_mesh(ROOT / "samples/watermelon.glb", process=False).visual.uv, atol=1e-6)
    front, back = melon.cut([0, 0, 0.1], [0, 0, 1])
    meshblade.save(
        tmp_path / "a.glb", [front.transformed([[-1, 0, 0, 0], [0, 1, 0, 5], [0, 0, 1, 0], [0, 0, 0, 1]]), back]
    )
    moved = meshblade.load(tmp_path / "a.glb")[0]
    assert_allclose([moved.volume, moved.center_of_mass[1]], [front.volume, 5], atol=1e-4)
    with pytest.warns(UserWarning, match="no materials"):
        meshblade.save(tmp_path / "b.glb", [front, CUBE])
    materials = [part.visual.material for part in trimesh.load_scene(tmp_path / "a.glb").geometry.values()]
    assert {material.name for material in materials if material.baseColorTexture} == {"rind", "cap"}


CUBE = Mesh.from_trimesh(BOX)


@pytest.mark.parametrize(
    ("fault", "kind", "cause"),
    [
        (lambda: Mesh(np.zeros((4, 2))), ValueError, "vertices must have 3"),
        (lambda: Mesh([["a", "b", "c"]]), TypeError, "real numbers"),
        (lambda: Mesh([[0, 0, 0], [1, 1]]), ValueError, "vertices is not an array"),
        (lambda: Mesh(BOX.vertices * 1e300, BOX.faces), ValueError, "position of vertex 0"),
        (lambda: Mesh(BOX.vertices, [[0, 1, -1]]), ValueError, "face 0 holds -1"),
        (lambda: Mesh(BOX.vertices, [[0, 1, 2**32]]), ValueError, "face 0 holds 4294967296"),
        (lambda: Mesh(BOX.vertices, [[0, 1, 1.5]]), ValueError, "face 0 holds 1.5"),
        (lambda: Mesh(BOX.vertices, [[0, 1, 8]]), ValueError, "names vertex 8"),
        (lambda: Mesh(BOX.vertices, BOX.faces, uvs=[[0, 0]]), ValueError, "UV set 0"),
        (lambda: CUBE.pick([X, X], [X, [0, 0, 0]]), ValueError, "ray 1: .* no length"),
        (lambda: CUBE.pick([X, X], [X, X, X]), ValueError, "do not match"),
        (lambda: CUBE.cut(X, [0, 0, 0]), ValueError, "invalid plane"),
        (lambda: CUBE.cut(X), TypeError, "an origin and a normal"),
        (lambda: CUBE.cut(X, X, keep="left"), ValueError, "keep must be"),
        (lambda: CUBE.hull(-1), ValueError, "hull"),
        (lambda: CUBE.transformed(np.zeros((4, 4))), ValueError, "transform"),
        (lambda: meshblade.load("missing.glb"), FileNotFoundError, "missing.glb"),
        (lambda: meshblade.load(__file__), ValueError, "test_meshblade.py"),
        (lambda: meshblade.save("a.fbx", CUBE), ValueError, "must end in"),
        (lambda: meshblade.save("a.glb", BOX), TypeError, "Trimesh"),
    ],
)
def test_errors_name_their_cause(fault, kind, cause):
    with pytest.raises(kind, match=cause):
        fault()


def test_the_readme_runs_and_passes_the_type_checker(tmp_path, monkeypatch):
    (tmp_path / "samples").symlink_to(ROOT / "samples")
    monkeypatch.chdir(tmp_path)
    code, names = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1], {}
    exec(code, names)  # noqa: S102
    assert names["hits"].hit.all() and [half.is_closed for half in meshblade.load("halves.glb")] == [True, True]
    subprocess.run([sys.executable, "-m", "mypy", "--strict", "-c", code], check=True)
