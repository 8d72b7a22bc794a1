"""Materials, names and poses in files, and saves and pickles."""

import base64
import copy
import json
import pickle
from pathlib import Path

import meshblade
import numpy as np
import pytest
import trimesh
from meshblade import Limits, Material, Mesh, Scene, Shape, Structure
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

ROOT = Path(__file__).parents[3]
HERE = Path(__file__).parent
BOX = trimesh.creation.box()
ROUND_TRIPS = [(pickle.dumps, pickle.loads), (meshblade.save_bytes, meshblade.restore)]
CUBE = Mesh(BOX.vertices, BOX.faces, uvs=BOX.vertices[:, :2] + 0.5, name="cube")
X, Y = [1, 0, 0], [0, 1, 0]


def sample(name):
    return meshblade.load(ROOT / f"samples/{name}.glb")[0]


def drawn_with(path):
    """For each node's name: the names of its materials, and whether each has a texture."""
    glb = path.read_bytes()
    document = json.loads(glb[20 : 20 + int.from_bytes(glb[12:16], "little")])

    def described(primitive):
        material = document["materials"][primitive["material"]]
        return material.get("name"), "baseColorTexture" in material["pbrMetallicRoughness"]

    meshes = {node["name"]: document["meshes"][node["mesh"]] for node in document["nodes"] if "mesh" in node}
    return {
        name: [described(part) for part in mesh["primitives"] if "material" in part] for name, mesh in meshes.items()
    }


def textured_box():
    source = BOX.copy()
    material = trimesh.visual.material.PBRMaterial(name="crate", baseColorTexture=Image.new("RGB", (2, 2), "brown"))
    source.visual = trimesh.visual.TextureVisuals(uv=BOX.vertices[:, :2], material=material)
    return Mesh.from_trimesh(source)


def test_materials_survive_from_several_files_and_from_trimesh(tmp_path):
    pieces = [mesh.cut([0.1, 0, 0], X)[0] for mesh in [sample("watermelon"), sample("mug"), textured_box()]]
    meshblade.save(tmp_path / "all.glb", pieces)
    assert drawn_with(tmp_path / "all.glb") == {
        "watermelon": [("rind", True), ("cap", True)],
        "mug": [("glaze", False), ("cap", False)],
        "mesh": [("crate", True), ("cap", False)],
    }
    assert_allclose(
        *(np.unique(mesh.uvs, axis=0) for mesh in [pieces[0], meshblade.load(tmp_path / "all.glb")[0]]), atol=1e-6
    )


@pytest.mark.parametrize("is_loaded", [True, False])
def test_new_names_and_each_cuts_colour_are_saved(tmp_path, is_loaded):
    Image.new("RGB", (4, 1), "red").save(tmp_path / "ramp.png")
    ramp = Material(texture=tmp_path / "ramp.png", is_ramp=True, name="flesh")
    top, bottom = (sample("watermelon") if is_loaded else CUBE).cut([0, 0, 0], Y, cap="red")
    quarter = top.cut([0, 0, 0], X, cap=ramp, cap_depth=0.2)[0]
    quarter.name, bottom.name = "slice <1>", "rest"
    meshblade.save(tmp_path / "a.glb", [quarter, bottom])
    skin = [("rind", True)] * is_loaded
    assert drawn_with(tmp_path / "a.glb") == {
        "slice <1>": [*skin, ("red", False), ("flesh", True)],
        "rest": [*skin, ("red", False)],
    }


def test_a_caps_colour_goes_to_the_vertices_of_a_mesh_that_has_only_those():
    piece = Mesh(BOX.vertices, BOX.faces, colors=np.ones((8, 3))).cut([0, 0, 0], X, cap="#ff8000")[0]
    assert_allclose(np.unique(piece.colors[piece.faces[piece.is_cap]].reshape(-1, 3), axis=0) * 255, [[255, 128, 0]])
    assert [CUBE.cut([0, 0, 0], X, cap=cap)[0].is_closed for cap in [1, np.True_, None, 0]] == [1, 1, 0, 0]


@pytest.fixture
def puppet(tmp_path):
    """A skinned cube and a cube on its bone, which a clip lifts by 2 in a second."""
    lists = [
        (BOX.vertices.astype("f4"), "VEC3", 5126),
        (BOX.faces.astype("u4").reshape(-1), "SCALAR", 5125),
        (np.zeros((8, 4), "u2"), "VEC4", 5123),
        (np.tile(np.float32([1, 0, 0, 0]), (8, 1)), "VEC4", 5126),
        (np.float32([0, 1]), "SCALAR", 5126),
        (np.float32([[0, 0, 0], [0, 2, 0]]), "VEC3", 5126),
    ]
    data = [array.tobytes() for array, _, _ in lists]
    skinned = {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3}
    channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": len(b), "uri": "data:;base64," + base64.b64encode(b).decode()} for b in data],
        "bufferViews": [{"buffer": at, "byteLength": len(b)} for at, b in enumerate(data)],
        "accessors": [
            {"bufferView": at, "count": len(a), "type": kind, "componentType": c}
            for at, (a, kind, c) in enumerate(lists)
        ],
        "materials": [{"name": name, "pbrMetallicRoughness": {}} for name in ["skin", "felt"]],
        "meshes": [
            {"primitives": [{"attributes": given, "indices": 1, "material": at}]}
            for at, given in enumerate([skinned, {"POSITION": 0}])
        ],
        "nodes": [
            {"children": [2]},
            {"name": "body", "mesh": 0, "skin": 0},
            {"name": "hat", "mesh": 1, "translation": [0, 0.9, 0]},
        ],
        "skins": [{"joints": [0]}],
        "animations": [{"name": "jump", "channels": [channel], "samplers": [{"input": 4, "output": 5}]}],
        "scenes": [{"nodes": [0, 1]}],
    }
    (tmp_path / "puppet.gltf").write_text(json.dumps(document))
    return tmp_path / "puppet.gltf"


def test_meshes_and_pieces_are_posed_by_clip_and_time(puppet):
    def heights(meshes):
        return [mesh.center_of_mass[1] for mesh in meshes]

    assert_allclose(heights(meshblade.load(puppet, clip="jump", time=0.5)), [1, 1.9], atol=1e-6)
    halves = [mesh.cut([0, 0, 0], X)[0] for mesh in meshblade.load(puppet, time=0.5)]
    assert_allclose(heights(half.posed(0, 1) for half in halves), [2, 2.9], atol=1e-6)
    assert_allclose(
        heights(half.transformed(np.diag([1, 2, 1, 1])).posed(0, 1) for half in halves), [4, 5.8], atol=1e-6
    )
    with pytest.raises(ValueError, match=r'no clip "run"; the clips are \["jump"\]'):
        halves[0].posed("run", 0)


def test_a_whole_model_is_one_mesh_with_insides(puppet, tmp_path):
    (whole,) = meshblade.load(puppet, whole=True)
    assert (whole.name, whole.parts, whole.materials, whole.clips) == (
        "puppet",
        ["body", "hat"],
        ["skin", "felt"],
        ["jump"],
    )
    front, _ = whole.with_insides({"skin": "pink"}).cut([0, 0, 0], X, islands=True)
    meshblade.save(tmp_path / "a.glb", front.posed("jump", 1))
    assert [name for name, _ in drawn_with(tmp_path / "a.glb")["puppet"]] == ["skin", "felt", "pink"]
    assert_allclose(meshblade.load(tmp_path / "a.glb")[0].bounds, [[0, 1.5, -0.5], [0.5, 3.4, 0.5]], atol=1e-6)


def slit_piece():
    tilt = trimesh.transformations.rotation_matrix(0.3, [1, 2, 3])
    half = sample("watermelon").transformed(tilt).transformed(tilt).cut([0, 0, 0], Y, cap="red")[0]
    return half.cut(Shape.stroke([[0, 2, -2], [0, 0.5, -2]], [[0, 2, 2], [0, 0.5, 2]]))[0]


@pytest.mark.parametrize(("save", "restore"), ROUND_TRIPS)
def test_a_restored_piece_has_its_caps_slits_and_materials_and_cuts_to_the_same_bits(save, restore, tmp_path):
    piece = slit_piece()
    again = restore(save(piece))
    assert_array_equal(again.is_cap, piece.is_cap)
    assert_array_equal(again.uvs, piece.uvs)
    ours, theirs = (mesh.cut([0, 0.6, 0], Y, islands=True) for mesh in [again, piece])
    assert len(ours) == 3 and [each.vertices.tobytes() for each in ours] == [each.vertices.tobytes() for each in theirs]
    meshblade.save(tmp_path / "a.glb", again)
    assert drawn_with(tmp_path / "a.glb") == {"watermelon": [("rind", True), ("cap", True), ("red", False)]}


def test_pieces_are_pickled_together_with_their_findings():
    shards = sample("watermelon").cut(Shape.cells(20))
    again = pickle.loads(pickle.dumps(shards))
    assert (again.bonds, len(again.outlines), again[3].cell) == (shards.bonds, len(shards.outlines), shards[3].cell)
    assert len(pickle.dumps(shards)) < 5 * len(pickle.dumps(shards[0]))
    crate = textured_box()
    assert pickle.loads(pickle.dumps(crate)).to_trimesh().visual.material.name == "crate"
    assert meshblade.restore(meshblade.save_bytes(crate)).materials == ["crate"]


def game():
    heated = Mesh(BOX.vertices, BOX.faces, attributes={"heat": np.ones(8)}, name="wall")
    scene = Scene(heated, limits=Limits(max_pieces=4))
    shards = scene.cut(Shape.seeds([[0, -0.4, 0], [0, 0, 0], [0, 0.4, 0]]), cap="red").cuts[0]
    return [scene, Structure(shards, anchors=[0]), CUBE]


def assert_is_the_game(scene, structure, cube):
    assert [(number, mesh.name, mesh.cell) for number, mesh in scene.items()] == [(n + 1, "wall", n) for n in range(3)]
    assert (
        scene[1].attributes["heat"].max() == 1 and [255, 0, 0, 255] in scene[1].to_trimesh().visual.face_colors.tolist()
    )
    assert [group.shards for group in structure.remove(1)] == [[2]]
    assert_array_equal(cube.uvs, CUBE.uvs)
    scene.cut([0, 0, 0], X)
    assert len(scene) == 4


@pytest.mark.parametrize(("save", "restore"), ROUND_TRIPS)
def test_a_game_goes_on(save, restore):
    assert_is_the_game(*restore(save(game())))


def test_what_each_version_stored_opens_whole():
    """The files are as those versions wrote them, and are never written again."""
    assert_is_the_game(*pickle.loads((HERE / "game-2.pickle").read_bytes()))
    piece = pickle.loads((HERE / "piece-1.pickle").read_bytes())
    assert (piece.name, piece.sides, piece.volume) == ("box", ("front",), pytest.approx(0.25))
    assert piece.attributes["heat"].max() == 1 and piece.uvs.shape == (len(piece.vertices), 2)
    scene, structure = meshblade.restore((ROOT / "crates/meshblade/tests/core/saved-1.bin").read_bytes())
    assert (len(scene), len(structure.bonds)) == (7, 5)


def test_damaged_bytes_are_an_error():
    data = meshblade.save_bytes(CUBE)
    for damaged, cause in [(data[:-1], "cut short"), (data[:99] + b"?" + data[100:], "damaged"), (b"", "empty")]:
        with pytest.raises(ValueError, match=cause):
            meshblade.restore(damaged)


def test_what_a_clip_posed_is_saved_where_it_is(puppet, tmp_path):
    body, hat = meshblade.load(puppet, time=0.5)
    for meshes in [[body, hat], [body.transformed(np.diag([2, 1, 1, 1])), hat], [hat.posed(0, 1)]]:
        meshblade.save(tmp_path / "a.glb", meshes)
        again = meshblade.load(tmp_path / "a.glb")
        assert_allclose([mesh.bounds for mesh in again], [mesh.bounds for mesh in meshes], atol=1e-6)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_keeps_its_file(puppet, duplicate):
    pieces = meshblade.load(puppet)[0].cut([0, 0, 0], X)
    scene = Scene(pieces)
    other = duplicate(scene)
    del other[0]
    assert duplicate(pieces)[0] is pieces[0] and duplicate(pieces).is_cut and len(scene) == 2
    assert duplicate(pieces[0]).clips == other[1].clips == ["jump"]


def test_a_caps_texture_is_upright_on_any_mesh_that_has_uvs(tmp_path):
    Image.new("RGB", (2, 2)).save(tmp_path / "a.png")
    material = Material(texture=tmp_path / "a.png", name="grain")
    meshblade.save(tmp_path / "cube.glb", CUBE)
    colored = Mesh(BOX.vertices, BOX.faces, uvs=CUBE.uvs, colors=np.ones((8, 3)))
    for mesh in [CUBE, colored, *meshblade.load(tmp_path / "cube.glb")]:
        (piece,) = mesh.cut([0, 0, 0], [0, 0, 1], keep="back", cap=material, cap_uv=[0, 0, 0.5, 0.5])
        corners = piece.faces[piece.is_cap]
        assert_allclose(piece.uvs[corners], piece.vertices[corners][..., :2] / 2 + 0.25, atol=1e-6)
        meshblade.save(tmp_path / "a.glb", piece)
        assert drawn_with(tmp_path / "a.glb") == {mesh.name: [("grain", True)]}
    with pytest.raises(ValueError, match="needs a mesh with uvs"):
        Mesh(BOX.vertices, BOX.faces).cut([0, 0, 0], X, cap=material)


def test_insides_add_up_and_survive_a_join_and_a_save(tmp_path):
    crate = textured_box().transformed(trimesh.transformations.translation_matrix([0, 3, 0]))
    model = meshblade.build_model([crate.with_insides({"crate": "red"}), CUBE])
    model = meshblade.restore(meshblade.save_bytes(model)).with_insides({"cube": "blue"})
    meshblade.save(tmp_path / "a.glb", model.cut([0, 0, 0], X)[0])
    assert [name for name, _ in drawn_with(tmp_path / "a.glb")["model"]] == ["crate", "red", "blue"]


def test_restored_things_are_whole_and_share_their_materials(tmp_path):
    shards = sample("watermelon").cut(Shape.cells(4))
    again = meshblade.restore(meshblade.save_bytes(shards))
    assert Structure(again).bonds == shards.bonds
    assert_array_equal(again.outlines[0].points, shards.outlines[0].points)
    meshblade.save(tmp_path / "a.glb", Scene(pickle.loads(pickle.dumps(list(shards)))))
    assert (tmp_path / "a.glb").read_bytes().count(b'"rind"') == 1

    scene = Scene(CUBE)
    restored, _ = meshblade.restore(meshblade.save_bytes([scene, CUBE]))
    assert restored.insert(CUBE) == scene.insert(CUBE) and scene[scene.pick([0, 0.1, 9], [0, 0, -1]).mesh] is CUBE
    odd = pickle.loads(pickle.dumps(Mesh(BOX.vertices, BOX.faces, attributes={("a", 1): np.ones(8)}, name=3)))
    assert (odd.name, list(odd.attributes)) == (3, [("a", 1)])
