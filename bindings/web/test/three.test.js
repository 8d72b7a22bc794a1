import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { isStroke, memoryBytes, Mesh } from 'meshblade';
import { hull, init, raycast, slice } from 'meshblade/three';

await init();
let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647 - 0.5;
const somewhere = (reach) => new THREE.Vector3(random(), random(), random()).multiplyScalar(reach);
const paint = (side = THREE.FrontSide) => new THREE.MeshBasicMaterial({ side });
const plane = (x, y, z, offset) => new THREE.Plane(new THREE.Vector3(x, y, z), -offset).normalize();
const volumes = (pieces) => pieces.map((piece) => Number(piece.cut.mass.volume.toFixed(4)));
const knot = () => new THREE.TorusKnotGeometry(1, 0.35, 48, 8);

function assertAlike(ours, theirs, path) {
  if (typeof theirs === 'number') return assert.ok(Math.abs(ours - theirs) < 5e-4, `${path}: ${ours} is not ${theirs}`);
  if (theirs?.isObject3D) return assert.equal(ours, theirs);
  assert.deepEqual(Object.keys(ours).sort(), Object.keys(theirs).sort(), path);
  for (const key of Object.keys(theirs)) assertAlike(ours[key], theirs[key], `${path}.${key}`);
}

function assertSameHits(object, { near = 0, far = Infinity } = {}) {
  object.updateMatrixWorld(true);
  Object.assign(object.geometry, { boundingSphere: null, boundingBox: null });
  if ('boundingSphere' in object) object.boundingSphere = null;
  let count = 0;
  for (let round = 0; round < 200; round++) {
    const origin = somewhere(1).setLength(6).add(object.position);
    const raycaster = new THREE.Raycaster(origin, somewhere(2).add(object.position).sub(origin).normalize(), near, far);
    const theirs = raycaster.intersectObject(object, false);
    object.raycast = raycast;
    assertAlike(raycaster.intersectObject(object, false), theirs, 'hits');
    assertAlike(Object.assign(raycaster, { firstHitOnly: true }).intersectObject(object, false).slice(0, 1), theirs.slice(0, 1), 'first');
    delete object.raycast;
    count += theirs.length;
  }
  assert.ok(count > 10, `only ${count} hits`);
}

/** What a piece draws, built afresh. */
function drawn(piece) {
  const positions = Array.from(piece.geometry.index.array).flatMap((at) => piece.getVertexPosition(at, new THREE.Vector3()).applyMatrix4(piece.matrixWorld).toArray());
  return Mesh.from({ positions });
}

function arm() {
  const geometry = new THREE.BoxGeometry(2, 0.6, 0.6, 10).translate(1, 0, 0);
  const heights = Array.from({ length: geometry.attributes.position.count }, (_, at) => THREE.MathUtils.clamp((geometry.attributes.position.getX(at) - 0.6) / 0.8, 0, 1));
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(heights.flatMap(() => [0, 1, 0, 0]), 4));
  geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(heights.flatMap((height) => [1 - height, height, 0, 0]), 4));
  geometry.morphAttributes.position = [geometry.clone().scale(1, 1, 2).attributes.position];
  const [mesh, bones] = [new THREE.SkinnedMesh(geometry, paint()), [new THREE.Bone(), new THREE.Bone()]];
  bones[1].position.x = 1;
  mesh.add(bones[0].add(bones[1])).updateMatrixWorld(true);
  mesh.bind(new THREE.Skeleton(bones));
  bones[1].rotation.z = Math.PI / 2;
  return [mesh, bones[1]];
}

test('raycast equals three.js for each side, range and transform', () => {
  for (const side of [THREE.FrontSide, THREE.BackSide, THREE.DoubleSide]) {
    const mesh = new THREE.Mesh(side === THREE.BackSide ? knot().toNonIndexed() : knot(), paint(side));
    mesh.geometry.setAttribute('uv1', mesh.geometry.attributes.uv);
    assertSameHits(mesh);
    mesh.position.set(3, -2, 1);
    mesh.scale.set(-1, 0.6, 1.4);
    mesh.rotation.set(1, 2, 3);
    assertSameHits(mesh, { near: 5.5, far: 6.5 });
    mesh.geometry.setDrawRange(300, 1200);
    assertSameHits(mesh);
  }
});

test('raycast equals three.js for groups, packed attributes and edits', () => {
  const mesh = new THREE.Mesh(knot(), [paint(), paint(THREE.BackSide), paint(THREE.DoubleSide)]);
  [[1500, 600, 2], [0, 900, 0], [600, 600, 1]].forEach((group) => mesh.geometry.addGroup(...group));
  assertSameHits(mesh);
  const packed = Array.from({ length: mesh.geometry.attributes.position.count }, (_, at) => [0, 1, 2, 0].map((k) => mesh.geometry.attributes.position.getComponent(at, k) * 16000));
  mesh.geometry.setAttribute('position', new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(Int16Array.from(packed.flat()), 4), 3, 0, true));
  assertSameHits(mesh);
  mesh.geometry.rotateX(1);
  assertSameHits(mesh);
});

test('raycast equals three.js for instances, skins and morphs', () => {
  const instances = new THREE.InstancedMesh(knot(), paint(), 4);
  for (let at = 0; at < 4; at++) instances.setMatrixAt(at, new THREE.Matrix4().makeRotationY(at).setPosition(somewhere(2)));
  assertSameHits(instances);
  const [mesh, elbow] = arm();
  assertSameHits(mesh);
  mesh.morphTargetInfluences[0] = 0.7;
  elbow.rotation.y = 0.5;
  mesh.position.y = 2;
  assertSameHits(mesh);
});

test('raycast leaves a geometry with a NaN to three.js, and slice names it', () => {
  const mesh = Object.assign(new THREE.Mesh(new THREE.BoxGeometry(), paint()), { raycast, name: 'crate' });
  mesh.geometry.attributes.uv.setX(0, NaN);
  assert.equal(new THREE.Raycaster(new THREE.Vector3(0.1, 0.2, 5), new THREE.Vector3(0, 0, -1)).intersectObject(mesh)[0].distance, 4.5);
  assert.throws(() => slice(mesh, plane(1, 0, 0, 0)), /"crate" cannot be sliced: the UV set 0 of vertex 0/);
});

test('pieces keep groups, materials and attributes, and are picked and cut again', () => {
  const [materials, capMaterial] = [Array.from({ length: 6 }, () => paint()), paint()];
  const box = new THREE.Mesh(new THREE.BoxGeometry(), materials);
  box.geometry.setAttribute('heat', new THREE.Float32BufferAttribute(Array(24).fill(7), 1));
  box.scale.set(4, 2, -2);
  box.position.x = 1;
  assert.deepEqual(slice(box, plane(1, 0, 0, 9)), []);
  const pieces = slice(box, plane(1, 0, 0, 2), { capMaterial });
  assert.deepEqual([volumes(pieces), pieces.map((piece) => piece.position.x)], [[4, 12], [2.5, 0.5]]);
  assert.deepEqual(pieces[0].geometry.groups.map((group) => pieces[0].material[group.materialIndex].id), [...materials.toSpliced(1, 1), capMaterial].map((material) => material.id));
  assert.equal(pieces[0].geometry.attributes.heat.getX(0), 7);
  pieces[1].position.y = 5;
  const again = slice(pieces[1], [plane(0, 1, 0, 5), plane(0, 0, 1, 0.5)]);
  assert.deepEqual([volumes(again), again[0].material.length, again[0].material[6]], [[1.5, 4.5, 1.5, 4.5], 7, capMaterial]);
  for (const piece of [...pieces, ...again]) {
    assert.ok(drawn(piece).isClosed && hull(piece).length >= 24);
    assertSameHits(piece);
  }
});

test('the primitives of a node are one solid, and what is missed comes along', () => {
  const [group, corners] = [new THREE.Group(), Array.from(new THREE.BoxGeometry().index.array)];
  for (const half of [corners.slice(0, 18), corners.slice(18)]) group.add(new THREE.Mesh(new THREE.BoxGeometry().setIndex(half), paint()));
  group.add(new THREE.InstancedMesh(new THREE.BoxGeometry(), paint(), 2));
  [0, 3].forEach((x, at) => group.children[2].setMatrixAt(at, new THREE.Matrix4().setPosition(x, 2, 0)));
  const pieces = slice(group, plane(1, 0, 0, 0.25));
  assert.deepEqual(volumes(pieces), [0.25, 0.75, 0.25, 0.75, 1]);
  assert.ok(pieces.every((piece) => piece.cut.isClosed) && new Set(pieces[0].material).size === 3);
  assert.deepEqual(volumes(slice(group, plane(1, 0, 0, 0.25), { keep: 'back' })), [0.75, 0.75]);
  const sorted = new THREE.Mesh(knot(), [paint(), paint()]);
  [[900, 9000, 0], [0, 900, 1]].forEach((group) => sorted.geometry.addGroup(...group));
  assertSameHits(slice(new THREE.Group().add(sorted, new THREE.Mesh(new THREE.BoxGeometry().translate(9, 0, 0), paint()).translateZ(1)), plane(1, 0, 0, 9))[0]);
});

test('primitives are one solid when they are cloned, instanced, or not next to each other', () => {
  const corners = Array.from(new THREE.BoxGeometry().index.array);
  const halves = (make) => new THREE.Group().add(...[corners.slice(0, 18), corners.slice(18)].map((half) => make(new THREE.BoxGeometry().setIndex(half))));
  const closed = (object) => slice(object, plane(1, 0, 0, 0.25)).map((piece) => piece.cut.isClosed);
  assert.deepEqual(closed(halves((geometry) => new THREE.InstancedMesh(geometry, paint(), 1))), [true, true]);

  const withHat = halves((geometry) => new THREE.Mesh(geometry, paint()));
  withHat.children[0].add(new THREE.Mesh(new THREE.BoxGeometry(), paint()).translateX(9));
  assert.deepEqual(closed(withHat), [true, true, true]);

  const skeleton = new THREE.Skeleton([new THREE.Bone()]);
  const figure = halves((geometry) => {
    geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(Array(96).fill(0), 4));
    geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(Array(96).fill(0.25), 4));
    return Object.assign(new THREE.SkinnedMesh(geometry, paint()), { skeleton });
  });
  assert.deepEqual(closed(clone(figure.add(...skeleton.bones))), [true, true]);
});

test('a missed mesh that lies in the plane is at its back, however its centre is rounded', () => {
  const sheet = new THREE.Mesh(new THREE.PlaneGeometry().translate(5, 0, 1e-7), paint());
  const group = new THREE.Group().add(new THREE.Mesh(new THREE.BoxGeometry(), paint()).translateY(1), sheet);
  const kept = (keep) => slice(group, plane(0, 0, 1, 0), { keep }).map((piece) => piece.cut.sides);
  assert.deepEqual([kept('front'), kept('back')], [[['front']], [['back'], ['back']]]);
});

test('a press is a click until it has gone eight pixels', () => {
  assert.deepEqual([{ x: 15, y: 16 }, { x: 10, y: 2 }].map((now) => isStroke({ x: 10, y: 10 }, now)), [false, true]);
});

test("three.js's own shapes give closed pieces", () => {
  for (const Shape of [THREE.SphereGeometry, THREE.CapsuleGeometry, THREE.ConeGeometry, THREE.CylinderGeometry, THREE.TorusGeometry, THREE.IcosahedronGeometry]) {
    assert.deepEqual(slice(new THREE.Mesh(new Shape()), plane(1, 0.1, 0.2, 0.01), { islands: true }).map((piece) => drawn(piece).isClosed), [true, true], Shape.name);
  }
});

test('shear, user data and the cap material reach pieces, with no needless groups', () => {
  const [group, capMaterial] = [new THREE.Group(), paint()];
  group.add(...[0, 4].map((y) => new THREE.Mesh(new THREE.BoxGeometry(), paint()).translateY(y).rotateZ(0.7))).scale.x = 3;
  group.children[0].userData.score = 5;
  const pieces = slice(group, plane(0, 1, 0, 0), { capMaterial });
  assertAlike(new THREE.Box3().setFromObject(new THREE.Group().add(...pieces), true), new THREE.Box3().setFromObject(group, true), 'box');
  assert.deepEqual([pieces[0].userData, pieces[0].geometry.groups.length], [{ score: 5 }, 2]);
  assert.equal(slice(pieces[2], plane(0, 1, 0, 4))[0].material.at(-1), capMaterial);
  assert.throws(() => slice(pieces, plane(0, 1, 0, 0)), /one Object3D/);
});

test('swipes and blades cut only what they cross', () => {
  const box = new THREE.Mesh(new THREE.BoxGeometry(), paint());
  for (const camera of [new THREE.PerspectiveCamera(), new THREE.OrthographicCamera(-2, 2, 2, -2)]) {
    camera.position.set(0.25, 0, 5);
    assert.deepEqual(volumes(slice(box, { camera, from: { x: 0, y: -0.9 }, to: { x: 0, y: 0.9 } })), [0.75, 0.25]);
    assert.deepEqual(slice(box, { camera, from: { x: 0, y: 0.6 }, to: { x: 0, y: 0.9 } }), []);
  }
  const ring = new THREE.Mesh(new THREE.TorusGeometry(), paint());
  assert.equal(slice(ring, { corners: [{ x: 0, y: 0.01, z: -2 }, { x: 3, y: 0.01, z: 0 }, { x: 0, y: 0.01, z: 2 }] }).length, 1);
});

test('skinned pieces go on animating, unless they are baked', () => {
  const [mesh, elbow] = arm();
  const [[tip], [rigid]] = [false, true].map((bake) => slice(mesh, plane(0, 1, 0, 0.7), { bake }));
  assert.equal(tip.morphTargetDictionary, mesh.morphTargetDictionary);
  elbow.rotation.z = 0;
  mesh.morphTargetInfluences[0] = 1;
  mesh.updateMatrixWorld(true);
  assert.ok(tip.isSkinnedMesh && drawn(tip).isClosed && !rigid.isSkinnedMesh && !rigid.morphTargetInfluences);
  assertAlike([drawn(tip).mass().center, drawn(tip).mass().volume, drawn(rigid).mass().center], [[1.85, 0, 0], 0.216, [1, 0.85, 0]], 'mass');
  assert.deepEqual(volumes(slice(tip, plane(1, 0, 0, 1.9))), [0.072, 0.144]);
});

test('a thousand cuts do not grow the memory', () => {
  const [source, sizes] = [new THREE.Mesh(new THREE.TorusKnotGeometry(1, 0.35, 200, 24), paint()), []];
  for (let round = 0; round < 1000; round++) {
    // The planes repeat, since a piece of a size not seen before may rightly take memory.
    if (round % 250 === 0) seed = 1;
    const pieces = slice(source, new THREE.Plane(somewhere(1).normalize(), random()), { islands: true });
    pieces.push(...slice(pieces[0], new THREE.Plane().setFromNormalAndCoplanarPoint(somewhere(1).normalize(), pieces[0].position)));
    pieces.forEach((piece) => piece.geometry.dispose());
    if (round % 50 === 0) source.geometry.dispose();
    sizes.push(memoryBytes());
  }
  assert.equal(sizes[999], sizes[499]);
});
