"""What `load` and `save` add to the files that the Rust tests cover."""

import json
import struct
from pathlib import Path

import meshblade
import pytest
import trimesh

BOX = trimesh.creation.box(extents=[8.3, 6.4, 3])
FAR = [500000.1, 5600000.2, 120]


def write_far_box(path: Path) -> Path:
    lines = [f"v {x:.3f} {y:.3f} {z:.3f}" for x, y, z in BOX.vertices + FAR]
    path.write_text("\n".join(lines + [f"f {a} {b} {c}" for a, b, c in BOX.faces + 1]))
    return path


def write_triangle(folder: Path, node: dict[str, object]) -> Path:
    """A glTF in a folder of its own, whose buffer is outside that."""
    (folder / "points.bin").write_bytes(struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0))
    document = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0, **node}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "../points.bin", "byteLength": 36}],
    }
    (folder / "upload").mkdir()
    (folder / "upload/a.gltf").write_text(json.dumps(document))
    return folder / "upload/a.gltf"


def test_confine_keeps_reading_to_the_models_folder(tmp_path: Path) -> None:
    path = write_triangle(tmp_path, {})
    with pytest.warns(UserWarning, match="outside the model's folder"):
        assert meshblade.load(path)[0].area == 0.5
    with pytest.raises(ValueError, match="reading is confined"):
        meshblade.load(path, confine=True)


def test_a_node_that_is_not_selectable_is_named(tmp_path: Path) -> None:
    path = write_triangle(tmp_path, {"name": "mist", "extensions": {"KHR_node_selectability": {"selectable": False}}})
    with pytest.warns(UserWarning) as caught:
        meshblade.load(path)
    assert any('"mist" can be picked' in str(warning.message) for warning in caught)


@pytest.mark.parametrize("extension", ["glb", "obj", "ply"])
def test_far_away_meshes_of_one_file_or_of_two_are_saved_exactly(tmp_path: Path, extension: str) -> None:
    [first], [second] = (meshblade.load(write_far_box(tmp_path / name)) for name in ("a.obj", "b.obj"))
    assert first.volume == pytest.approx(159.36, rel=1e-6)
    for meshes in ([first], [first, second]):
        meshblade.save(tmp_path / f"out.{extension}", meshes)
        volumes = [mesh.volume for mesh in meshblade.load(tmp_path / f"out.{extension}")]
        assert sum(volumes) == pytest.approx(159.36 * len(meshes), rel=1e-6)


def test_save_passes_on_the_writers_warnings(tmp_path: Path) -> None:
    with pytest.warns(UserWarning, match="STL rounds"):
        meshblade.save(tmp_path / "out.stl", meshblade.load(write_far_box(tmp_path / "a.obj")))
