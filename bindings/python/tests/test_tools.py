"""Shapes, models, scenes and queries."""

from pathlib import Path

import meshblade
import numpy as np
import pytest
import trimesh
from meshblade import Camera, Limits, Mesh, Scene, Shape, Structure, Tool, Tracker, Volume
from numpy.testing import assert_allclose, assert_array_equal

KIT = Path(__file__).parents[3] / "crates/meshblade-testkit"
BOX = trimesh.creation.box()
CUBE = Mesh(BOX.vertices, BOX.faces, name="cube")
EYE = Camera([0, 0, 6], [0, 0, 0], size=[600, 600], fov=50)
X = [1, 0, 0]


def at(x, y=0, z=0):
    return CUBE.transformed(trimesh.transformations.translation_matrix([x, y, z]))


def volumes(pieces):
    return [round(piece.volume, 3) for piece in pieces]


def test_models_tools_strokes_shatters_saves_colliders_and_distances_give_rusts_hash():
    lines = [line.split() for name in ["portable", "portable-tools"] for line in (KIT / f"{name}.txt").open()]
    given = {name: np.array(numbers, float) for name, *numbers in lines if name != "#"}
    knot = Mesh(given["positions"].reshape(-1, 3), given["indices"].reshape(-1, 3), uvs=given["uvs"].reshape(-1, 2))
    mesh = meshblade.build_model([knot, knot.transformed(trimesh.transformations.translation_matrix(given["shift"]))])
    edges, (count, seed), arrays = given["stroke"].reshape(-1, 2, 3), given["cells"].astype(int), []
    ball = Tool.ball(given["ball"][0]).at(given["ball"][1:])
    for shape in [ball, Shape.stroke(edges[:, 0], edges[:, 1]), Shape.cells(count, seed=seed)]:
        pieces = mesh.cut(shape, cap_uv=1)
        arrays += [array for piece in pieces for array in [piece.vertices, piece.faces]]
        arrays.append(np.float32([bond.area for bond in pieces.bonds]))
        mesh = meshblade.restore(meshblade.save_bytes(pieces[0]))
    arrays += [hull.vertices for hull in mesh.colliders(int(given["colliders"][0]))]
    arrays.append(np.float32(mesh.signed_distance(given["points"].reshape(-1, 3))))
    digest = 2166136261
    for word in np.concatenate([array.reshape(-1).view(np.uint32) for array in arrays]).tolist():
        digest = (digest ^ word) * 16777619 % 2**32
    assert digest == given["hash"][0]


def test_each_tool_takes_its_own_volume():
    tools = [Tool.ball(0.25), Tool.cuboid([0.1, 0.2, 0.5]), Tool.cylinder(0.2, 0.5), Tool.cone(0.2, 0.5)]
    shapes = [tool.at([0, 0, 0]) for tool in [*tools, Tool.capsule(0.2, 0.2)]] + [Tool(at(0.75)).placed()]
    taken = [1 - CUBE.cut(shape, keep="front")[0].volume for shape in shapes]
    assert_allclose(taken, [0.065, 0.01, 0.062, 0.021, 0.057, 0.25], atol=0.003)


def test_a_camera_gives_rays_swipes_and_strokes():
    assert_allclose(CUBE.pick(*EYE.rays([[[300, 300], [0, 0]]])).distance, [[5.5, np.inf]])
    assert volumes(CUBE.cut(EYE.swipe([300, 0], [300, 600]))) == [0.5, 0.5]
    assert sorted(piece.volume < 0.1 for piece in CUBE.cut(EYE.stroke([[270, 150], [300, 300], [330, 150]]))) == [0, 1]
    flat = Camera.from_matrices(np.eye(4), np.diag([1, 1, -0.1, 1]), size=[8, 8])
    assert volumes(CUBE.cut(flat.swipe([5, 0], [5, 8]))) == [0.25, 0.75]


def test_contact_and_through_only():
    both = trimesh.util.concatenate([BOX, BOX.copy().apply_translation([1.01, 0, 0])])
    near = Mesh(both.vertices, both.faces)
    assert [len(near.cut([0, 0, 0], [0, 1, 0], islands=True, contact=gap)) for gap in [0, 0.1]] == [4, 2]
    halfway = [[0, -1, -1], [0, 0, -1], [0, 0, 1], [0, -1, 1]]
    assert [CUBE.cut(blade=halfway, through_only=through).is_cut for through in [False, True]] == [True, False]


def test_a_model_keeps_what_floats_and_gives_its_parts_insides():
    cherry = at(0.3, 1.2)
    cherry.name = "cherry"
    cake = meshblade.build_model([CUBE, cherry], name="cake")
    assert cake.parts == ["cube", "cherry"] and volumes(cake.cut([0, 0, 0], [0, 1, 0], islands=True)) == [1.5, 0.5]
    colors = cake.with_insides({"cherry": "red"}).cut([0, 0, 0], X)[0].to_trimesh().visual.face_colors
    assert [255, 0, 0, 255] in colors.tolist()
    with pytest.raises(ValueError, match="'chery' is none of .*cherry"):
        cake.with_insides({"chery": "red"})


def test_a_pillar_falls_when_its_foot_is_shot_away():
    shards = CUBE.cut(Shape.seeds([[0, -0.4, 0], [0, 0, 0], [0, 0.4, 0]]))
    pillar = Structure(shards, anchors=[0])
    assert [shard.cell for shard in shards] == [0, 1, 2] and pillar.damage([0, -0.2, 0], 0.1, 0.6) == []
    (fallen,) = meshblade.restore(meshblade.save_bytes(pillar)).damage([0, -0.2, 0], 0.1, 0.6)
    assert (fallen.shards, fallen.volume) == ([1, 2], pytest.approx(0.7)) and pillar.holds(1) and len(pillar.bonds) == 2
    crater = CUBE.cut(Shape.cells(20, impact=[0.5, 0.5, 0.5], radius=0.3))
    assert sum(piece.volume for piece in crater) == pytest.approx(1) and crater[-1].volume > 0.8


def test_a_scene_has_layers_and_limits_and_says_what_they_did():
    scene = Scene(CUBE, limits=Limits(max_pieces=3, max_times_cut=2, min_volume=0.05))
    far = scene.insert(at(0, 5), layers=2)
    before = scene.pick([9, 0.1, 0.2], [-1, 0, 0])
    changes = scene.cut([0.25, 0, 0], X, layers=1)
    assert (list(scene), list(changes.added), volumes(changes.cuts[0])) == ([far, 2, 3], [2, 3], [0.25, 0.75])
    assert (before.mesh, before.point[0], scene.pick([9, 0.1, 0.2], [-1, 0, 0]).mesh) == (0, 0.5, 2)
    assert scene.search(2).pick([0.1, -9, 0.2], [0, 1, 0]).mesh == far

    changes = scene.cut([0, 0, 0.4], [0, 0, 1])
    assert volumes(scene.values()) == [0.9, 0.225, 0.675] and (2, "min_volume") in changes.dropped
    assert list(scene.cut([0, 0, 0], [0, 1, 0]).skipped.values()) == ["max_times_cut"] * 2
    number = next(iter(scene))
    scene[number] = scene[number].transformed(np.diag([3, 1, 1, 1]))
    assert scene.pick([9, 5.1, 0.2], [-1, 0, 0]).distance == pytest.approx(7.5)
    del scene[number]
    with pytest.raises(KeyError, match="removed or cut"):
        scene.cut([0, 0, 0], X, only=number)


def test_queries_agree_with_a_boxs_formula():
    points = np.random.default_rng(0).uniform(-1.5, 1.5, (50, 100, 3))
    beyond = np.abs(points - [0.25, 0, 0]) - 0.5
    distance = np.linalg.norm(beyond.clip(0), axis=-1) + beyond.max(-1).clip(None, 0)
    for subject in [at(0.25), Scene([at(50), at(0.25)])]:
        assert_allclose(subject.signed_distance(points), distance, atol=1e-6)
        assert_array_equal(subject.is_inside(points), distance < 0)
        nearest = subject.nearest(points, max_distance=0.5)
        assert_array_equal(nearest.hit, np.abs(distance) <= 0.5)
        assert_allclose(
            np.linalg.norm(nearest.point - points, axis=-1)[nearest.hit], np.abs(distance[nearest.hit]), atol=1e-6
        )
        assert_array_equal(subject.hits_any(points, [0, 0, 1]), subject.pick(points, [0, 0, 1]).hit)


def test_sweeps_overlaps_selections_and_decals():
    scene = Scene([CUBE, at(0.9), at(5)])
    touch = scene.sweep([[8, 0, 0], [8, -3, 0]], [-1, 0, 0], 1, axis=[0, 1, 0])
    assert_allclose([touch.distance, touch.mesh, touch.normal[0, :2]], [[1.5, np.inf], [2, -1], [1, 0]])
    assert scene.overlapping(Volume.capsule([6, 0, 0], [9, 0, 0], 0.6)).mesh.tolist() == [2, 2]
    assert scene.overlapping(Volume.ball([9, 9, 9], 1)).distance.size == 0
    assert set(scene.overlapping(Volume.cuboid([-1, -1, -1], [1, 1, 1])).mesh) == {0, 1}
    assert scene.objects_touching(at(4.5, 0.1)) == [2]
    assert scene.select(EYE, [[280, 280], [310, 320]], visible_only=True).mesh.tolist() == [0, 0]
    ((number, decal),) = scene.decals([5, 0, 0.5], [0, 0, -1], [0.5, 0.5, 0.5]).items()
    assert number == 2 and decal.area == pytest.approx(0.25)
    assert_allclose(decal.uvs, 2 * (decal.vertices[:, :2] - [4.75, -0.25]), atol=1e-5)


@pytest.mark.parametrize("curved", [False, True])
def test_a_swing_strikes_once(curved):
    scene = Scene(CUBE)
    finger, sword = Tracker(scene, curved=curved), Tracker(scene, curved=curved)
    swings = [
        [finger.finger(EYE, [300, 20 * frame], 1 / 60) for frame in range(30)] + [finger.lift()],
        [sword.sword([0, 2 - frame / 8, 2], [0, 2 - frame / 8, -2], 1 / 60) for frame in range(30)] + [sword.lift()],
    ]
    for swing in swings:
        cuts = [scene[number].cut(shape) for strikes in swing for number, shape in strikes]
        assert [volumes(pieces) for pieces in cuts if pieces.is_cut] == [[0.5, 0.5]]


@pytest.mark.parametrize(
    ("fault", "kind", "cause"),
    [
        (lambda: CUBE.cut(Tool.ball(1)), TypeError, "must be placed"),
        (lambda: CUBE.cut(Shape.cells(10**6)), ValueError, "10,?000"),
        (lambda: Shape.cells(9, impact=X), TypeError, "needs a radius"),
        (lambda: Tool(Mesh(np.eye(3))), ValueError, "must be closed"),
        (lambda: Tool.ball(-1), ValueError, "tool"),
        (lambda: CUBE.cut(X, X, cap="rde"), ValueError, '"rde" is not a colour'),
        (lambda: CUBE.cut(X, X, cap=[255, 0, 0]), ValueError, "from 0 to 1"),
        (lambda: CUBE.nearest([X, [np.nan, 0, 0]]), ValueError, "point 1: .*finite"),
        (lambda: CUBE.posed("walk", 0), ValueError, "loaded from a file"),
        (lambda: Scene(CUBE).cut(X, X, iland=True), TypeError, "iland"),
        (lambda: Scene(limits=Limits(max_pieces=-1)), ValueError, "0 or more"),
        (lambda: meshblade.build_model([]), ValueError, "at least one"),
    ],
)
def test_bad_input_names_its_cause(fault, kind, cause):
    with pytest.raises(kind, match=cause):
        fault()


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    root, names = Path(__file__).parents[3], {}
    (tmp_path / "samples").symlink_to(root / "samples")
    monkeypatch.chdir(tmp_path)
    for block in (root / "docs/python.md").read_text().split("```python")[1:]:
        exec(block.split("```")[0], names)  # noqa: S102
    assert names["bitten"].is_closed and names["fallen"] and names["changes"].cuts and names["depths"][1] < 0
