// Cuts and picks follow what three.js draws.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { Line2 } from 'three/addons/lines/Line2.js';
import { init, installRaycast, memoryBytes, raycast, slice } from 'meshblade/three';
import { assertNear, box, boxAround, chop, knight, paint, plane, skinned, vector, volumes } from './support.js';

await init();
const middle = plane(1, 0, 0, 0.25);
const downZ = (x = 0.1, y = 0.2) => new THREE.Raycaster(vector(x, y, 5), vector(0, 0, -1));
const corners = Array.from(new THREE.BoxGeometry().index.array);
const halves = () => new THREE.Group().add(...[corners.slice(0, 18), corners.slice(18)].map((half) => new THREE.Mesh(new THREE.BoxGeometry().setIndex(half), paint())));
const oneBone = () => new THREE.Skeleton([new THREE.Bone()]);

/** The values of an attribute at the corners that a piece's first group draws. */
function drawnValues({ geometry: { attributes, index, groups } }, name, [{ start, count }] = groups) {
  const attribute = attributes[name];
  return Array.from(index.array.subarray(start, start + count), (at) => Array.from({ length: attribute.itemSize }, (_, k) => attribute.getComponent(at, k)));
}

function assertSameDistance(mesh, raycaster = downZ()) {
  mesh.updateMatrixWorld(true);
  const [ours, theirs] = [[], []];
  raycast.call(mesh, raycaster, ours);
  Object.assign(mesh.geometry, { boundingSphere: null });
  mesh.computeBoundingSphere?.();
  mesh.raycast(raycaster, theirs);
  assertNear(ours.map((hit) => hit.distance), theirs.map((hit) => hit.distance));
  return theirs[0]?.distance;
}

test('skinned pieces are neither culled nor missed when their rig walks away', () => {
  const { root } = knight();
  const pieces = slice(root, plane(0, 1, 0, 0.5)).filter((piece) => piece.isSkinnedMesh);
  const frustumAt = (x) => new THREE.Frustum().setFromProjectionMatrix(new THREE.Matrix4().makeOrthographic(x - 3, x + 3, 3, -3, -3, 3));
  for (const x of [0, 20]) {
    root.position.x = x;
    root.updateMatrixWorld(true);
    assert.deepEqual(pieces.map((piece) => [x, x + 9].map((where) => frustumAt(where).intersectsObject(piece))), Array(2).fill([true, false]));
    assertNear(downZ(x + 0.1).intersectObjects(pieces)[0].distance, 4.5);
  }
});

test('siblings with their own morph weights, and earlier pieces, are not merged', () => {
  const group = new THREE.Group().add(...[0, 1].map((weight) => {
    const geometry = new THREE.BoxGeometry();
    geometry.morphAttributes.position = [new THREE.BoxGeometry().translate(0, 3, 0).attributes.position];
    return Object.assign(new THREE.Mesh(geometry, paint()), { morphTargetInfluences: [weight] });
  }));
  assertNear(slice(group, middle).map((piece) => piece.cut.mass.center[1]), [0, 0, 3, 3]);
  const pieces = slice(skinned(new THREE.BoxGeometry(), oneBone(), () => 0), middle);
  assert.deepEqual(volumes(slice(new THREE.Group().add(...pieces), plane(0, 1, 0, 0))), [0.125, 0.125, 0.375, 0.375]);
});

test('what is not drawn is not cut', () => {
  const [hitbox, proxy, lod] = [box('hitbox', 3, 3, 3), box('proxy', 2, 2, 2), new THREE.LOD().addLevel(box(), 0).addLevel(box('coarse', 2, 2, 2), 9)];
  hitbox.material.visible = false;
  proxy.layers.set(1);
  const line = new Line2();
  line.geometry.setPositions([0, 0, 0, 1, 1, 1]);
  const group = new THREE.Group().add(lod, hitbox, proxy, line);
  assert.deepEqual(volumes(slice(group, middle)), [0.25, 0.75]);
  const all = slice(group.add(box('plain', 2, 2, 2)), middle, { layers: Object.assign(new THREE.Layers(), { mask: 3 }) });
  assert.deepEqual(all.map((piece) => piece.layers.mask), [1, 1, 2, 2, 1, 1]);
  assert.deepEqual(volumes(slice(new THREE.Group().add(proxy), middle)), [3, 5]);
});

test('missing normals are flat, and missing tangents are made', () => {
  const [bare, group] = [box(), halves()];
  bare.geometry.deleteAttribute('normal');
  bare.raycast = raycast;
  assert.equal(downZ().intersectObject(bare).length, 1);
  group.children[0].geometry.computeTangents();
  for (const whole of [false, true]) {
    const [[flat], [mixed]] = [bare, group].map((object) => slice(object, middle, { whole }));
    assert.ok(flat.cut.isClosed && drawnValues(flat, 'normal').every((normal) => Math.max(...normal.map(Math.abs)) === 1));
    assert.ok(drawnValues(mixed, 'tangent', [{ start: 0, count: Infinity }]).every(([x, y, z]) => Math.abs(Math.hypot(x, y, z) - 1) < 1e-5));
  }
});

test('integer attributes stay whole, and one that is too short is an error', () => {
  const mesh = box('crate');
  mesh.geometry.setAttribute('id', new THREE.Uint32BufferAttribute(Array.from({ length: 24 }, (_, at) => 4_000_000_001 + 1000 * at), 1));
  mesh.geometry.setAttribute('team', Object.assign(new THREE.Int8BufferAttribute(Array(24).fill(-3), 1), { gpuType: THREE.IntType }));
  const [piece] = slice(slice(mesh, middle)[1], plane(0, 1, 0, 0.13));
  const drawnIds = corners.filter((_, at) => at % 3 === 2).map((vertex) => mesh.geometry.attributes.id.getX(vertex));
  assert.ok(piece.geometry.attributes.id.array instanceof Uint32Array && drawnValues(piece, 'id').every(([id]) => drawnIds.includes(id)));
  assert.deepEqual([piece.geometry.attributes.team.gpuType, new Set(drawnValues(piece, 'team').flat())], [THREE.IntType, new Set([-3])]);
  mesh.geometry.setAttribute('heat', new THREE.Float32BufferAttribute([1, 2, 3], 1));
  assert.throws(() => slice(mesh, middle), /"crate" cannot be sliced: its heat has 3 entries, for 24 vertices/);
});

test('overlapping groups keep all their materials, cut after cut', () => {
  const [mesh, capMaterial] = [Object.assign(box(), { material: [paint(), paint()] }), paint()];
  mesh.geometry.groups = [0, 1].map((materialIndex) => ({ start: 0, count: 36, materialIndex }));
  const [piece] = slice(slice(mesh, middle, { capMaterial })[1], plane(0, 1, 0, 0));
  const [first, second] = piece.geometry.groups;
  assert.deepEqual(piece.geometry.groups.map((group) => piece.material[group.materialIndex].id), [...mesh.material, capMaterial].map((material) => material.id));
  assert.deepEqual([first.start, first.count, piece.material.at(-1)], [second.start, second.count, capMaterial]);
});

test("instances' colours and morphs, colour morphs and hooks reach pieces", () => {
  const geometry = new THREE.BoxGeometry().setAttribute('color', new THREE.Float32BufferAttribute(Array(72).fill(1), 3));
  geometry.morphAttributes = { position: [new THREE.BoxGeometry().translate(0, 3, 0).attributes.position], color: [new THREE.Float32BufferAttribute(Array(72).fill(0), 3)] };
  const morphed = Object.assign(new THREE.Mesh(geometry, paint()), { morphTargetInfluences: [0.75], customDepthMaterial: paint(), onBeforeRender() {} });
  const instances = new THREE.InstancedMesh(geometry, paint(), 1);
  instances.setColorAt(0, new THREE.Color(1, 0.5, 0));
  instances.setMorphAt(0, morphed);
  for (const options of [{ bake: true }, { whole: true }]) {
    for (const [piece] of [morphed, instances].map((object) => slice(object, middle, options))) {
      assertNear([piece.position.y, Math.min(...drawnValues(slice(piece, plane(0, 0, 1, 0))[0], 'color').flat())], [2.25, 0.25]);
    }
    assertNear(slice(instances, middle, options)[0].material[0].color, [1, 0.5, 0]);
  }
  const [piece] = slice(morphed, middle);
  assertNear(piece.getVertexAttribute('color', piece.geometry.index.getX(0), vector()), [0.25, 0.25, 0.25]);
  assert.ok(piece.customDepthMaterial === morphed.customDepthMaterial && piece.onBeforeRender === morphed.onBeforeRender);
});

test('later morph targets, a new skinIndex, odd weights, subclasses and odd ranges are picked where they are drawn', () => {
  const skeleton = new THREE.Skeleton([new THREE.Bone(), new THREE.Bone()]);
  const mesh = skinned(new THREE.BoxGeometry(), skeleton, () => 0);
  skeleton.bones[1].translateZ(0.25).updateMatrixWorld();
  assert.equal(assertSameDistance(mesh), 4.5);
  skinned(mesh.geometry, skeleton, () => 1);
  assert.equal(assertSameDistance(mesh), 4.25);
  mesh.geometry.morphAttributes.position = [new THREE.BoxGeometry(1, 1, 3).attributes.position];
  mesh.morphTargetInfluences = [1];
  assert.equal(assertSameDistance(mesh), 3.25);
  mesh.geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(mesh.geometry.attributes.skinWeight.array.map((weight) => 2 * weight), 4));
  assert.equal(assertSameDistance(mesh), 1.5);
  const [drawn, cut] = [boxAround(mesh), boxAround(...slice(mesh, middle))];
  assertNear([cut.min, cut.max], [drawn.min, drawn.max]);

  class Sunk extends THREE.Mesh {
    getVertexAttribute(name, at, target) {
      return super.getVertexAttribute(name, at, target).multiplyScalar(0.5);
    }
  }
  assert.equal(assertSameDistance(new Sunk(new THREE.BoxGeometry(), paint())), 4.75);
  const shifted = new THREE.Mesh(new THREE.BufferGeometry().setFromPoints([vector(9, 9, 9), vector(-1, -1, 0), vector(1, -1, 0), vector(0, 2, 0)]), paint());
  shifted.geometry.setDrawRange(1, 3);
  assert.equal(assertSameDistance(shifted), 5);
});

test('a scaled camera swipes where it draws, and a flat disc is picked and cut', () => {
  const camera = new THREE.OrthographicCamera(-2, 2, 2, -2);
  camera.translateZ(5).scale.setScalar(2);
  assert.deepEqual(volumes(slice(box(), { camera, from: { x: 0.125, y: -1 }, to: { x: 0.125, y: 1 } })), [0.75, 0.25]);
  const disc = Object.assign(new THREE.Mesh(new THREE.CircleGeometry(), paint()), { raycast });
  disc.scale.z = 0;
  disc.updateMatrixWorld();
  assertNear(downZ().intersectObject(disc)[0].distance, 5);
  for (const whole of [false, true]) assertNear(slice(disc, middle, { whole }).map((piece) => boxAround(piece).max.x), [1, 0.25]);
  disc.scale.setScalar(0);
  assert.deepEqual(slice(disc, plane(1, 0, 0, 0)), []);
});

test('a blade or ray that passes far away builds no tree, and nor does a batch', () => {
  const [sheet, before] = [new THREE.Mesh(new THREE.PlaneGeometry(1, 1, 300, 300), paint()), memoryBytes()];
  const batch = new THREE.BatchedMesh(1, 100_000, 600_000, paint());
  batch.addInstance(batch.addGeometry(sheet.geometry));
  installRaycast();
  assert.deepEqual([slice(sheet, chop(50)), slice(sheet, chop(50), { whole: true }), downZ(50).intersectObject(sheet)], [[], [], []]);
  assert.equal(downZ(0.1001, 0.2003).intersectObject(batch)[0].batchId, 0);
  assert.equal(memoryBytes(), before);
  assert.ok(downZ().intersectObject(sheet).length === 1 && memoryBytes() > before);
});
