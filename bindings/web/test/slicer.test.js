import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import * as THREE from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import full from 'meshblade-full';
import { init, memoryBytes, raycast, slice, Slicer, Tool } from 'meshblade/three';
import { assertNear, box, boxAround, chop, eye, knight, paint, plane, touchscreen, vector, volumes } from './support.js';

await init(full);
const SIZE = { width: 600, height: 600 };
const names = (objects) => Array.from(objects, (object) => object.name);

function game(options) {
  const [scene, log] = [new THREE.Scene(), []];
  const onRemove = (object, reason) => log.push(`${object.name} ${reason}`);
  return { scene, log, slicer: new Slicer(scene, { onRemove, onLoose: (pieces) => log.push(`${pieces.length} loose`), ...options }) };
}

test('a character loses a limb with its prop, goes on animating, and is cut again', () => {
  const [{ root, forearm }, flesh] = [knight(), paint()];
  root.scale.setScalar(2);
  root.position.x = -2;
  const limbs = slice(root, chop(2), { whole: true, insides: { skin: flesh } });
  assert.deepEqual([names(limbs), limbs.body.name, limbs.body.parent, limbs[0].isSkinnedMesh], [['knight forearm'], 'knight body', root, undefined]);
  assertNear([boxAround(limbs[0]).min, boxAround(limbs[0]).max], [2, -0.5, -0.5, 3.1, 0.5, 0.5]);
  assert.deepEqual([limbs.report.capped, limbs.outlines.map((outline) => outline.points[0])], [1, [2]]);
  assert.equal(limbs[0].material[limbs[0].geometry.groups.at(-1).materialIndex], flesh);

  forearm.rotation.z = Math.PI / 2;
  root.position.x = 0;
  root.updateMatrixWorld(true);
  const caster = new THREE.Raycaster(vector(3.01, 9, 0.02), vector(0, -1, 0));
  assertNear([caster.intersectObject(root)[0].point.y, Object.assign(limbs.body, { raycast }) && caster.intersectObject(root)[0].point.y], [1, 1]);
  const again = slice(root, chop(2), { whole: true });
  assert.deepEqual([again.length, limbs.body.parent, again[0].material[again[0].geometry.groups.at(-1).materialIndex]], [1, null, flesh]);
  assertNear(boxAround(again.body).max.x, 2);
  assert.equal(slice(root, chop(9), { whole: true }).isCut, false);
});

test('a body has its morph targets, and a copy of a character has a body of its own', () => {
  const { root } = knight();
  const trunk = root.children[1];
  trunk.geometry.morphAttributes.position = [Object.assign(new THREE.BoxGeometry(1, 6, 1).attributes.position, { name: 'tall' })];
  trunk.updateMorphTargets();
  const copy = clone(root);
  copy.getObjectByName('spine').position.y = 10;
  const [{ body }, other] = [slice(root, chop(2), { whole: true }), slice(copy, plane(1, 0, 0, 1), { whole: true })];
  trunk.morphTargetInfluences[0] = 1;
  assertNear([boxAround(body).max, boxAround(other.body).max, body.morphTargetDictionary.tall], [2, 3, 0.5, 1, 11, 0.5, 0]);
});

test('nodes that clips move are joints, and bones may lie outside what is cut', () => {
  const turret = box('turret', 0.5, 0.5, 0.5).translateY(0.7);
  const tank = Object.assign(box('tank').add(turret), { animations: [new THREE.AnimationClip('', 1, [new THREE.VectorKeyframeTrack('turret.position', [0], [0, 0, 0])])] });
  const { body } = slice(tank, plane(1, 0, 0, 0.4), { whole: true });
  turret.position.y = 2;
  tank.updateMatrixWorld(true);
  assertNear(boxAround(body).max, [0.4, 2.25, 0.5]);
  const { root, forearm } = knight();
  forearm.position.y = 1;
  root.translateZ(7).updateMatrixWorld(true);
  assertNear(slice(root.children[2], plane(1, 0, 0, 2), { whole: true })[0].position, [2.25, 1, 7]);
});

test('a misspelt option is an error, on a miss too', () => {
  assert.throws(() => slice(box(), chop(9), { capMaterail: paint() }), /did you mean "capMaterial"/);
  assert.throws(() => slice(box(), chop(9), { keep: 'left' }), /keep is one of/);
  assert.throws(() => game({ max_pieces: 3 }), /did you mean "maxPieces"/);
});

test('tools, strokes and cells cut meshes of three.js', () => {
  const [mesh, drill] = [box(), box('', 0.2, 0.2, 2).translateX(0.1)];
  assert.deepEqual(volumes(slice(mesh, { tool: drill }, { keep: 'front' })), [0.96]);
  assert.deepEqual(volumes(slice(box('', 1, 1, 3), { tool: Tool.cuboid(0.1, 9, 0.1), at: vector(0, 0, 0), along: vector(0, 0, 2) }, { keep: 'back' })), [0.03]);
  assert.deepEqual(volumes(slice(mesh, { edges: [[-1, 0], [0, 0], [0, 1]].map(([x, y]) => [vector(x, y, -1), vector(x, y, 1)]) })).sort(), [0.25, 0.75]);
  assert.equal(slice(mesh, { camera: eye(), path: [{ x: -0.1, y: 0.5 }, { x: 0, y: 0 }, { x: 0.1, y: 0.5 }] }).length, 2);
  const shards = slice(mesh, { cells: 12, impact: vector(0.5, 0.5, 0.5), radius: 0.4 });
  assertNear(shards.reduce((sum, shard) => sum + shard.cut.mass.volume, 0), 1);
  assert.ok(shards.length > 6 && shards.bonds.length >= shards.length && shards.bonds.every((bond) => bond.pieces.every((at) => shards[at])));
});

test("a piece's body is in its own space and scale, and inherits motion", () => {
  const { slicer } = game({ density: 10, pushSpeed: 1 });
  const mesh = box();
  mesh.scale.set(4, 1, -2);
  slicer.add(mesh).update(0.1);
  mesh.position.y = 0.5;
  mesh.rotation.z = Math.PI / 2;
  slicer.update(0.5);
  const [top] = slicer.cut(plane(0, 1, 0, 1.5));
  const { mass, center, moments, rotation, linear, angular, colliders } = top.cut.body;
  assertNear([top.position, mass, center, linear, angular], [0, 2, 0, 20, 0, 0, 0, -1.5 * Math.PI, 2, 0, 0, 0, Math.PI]);
  const axes = [vector(1, 0, 0), vector(0, 1, 0), vector(0, 0, 1)].map((axis) => axis.applyQuaternion(rotation));
  assertNear(moments.getComponent(axes.findIndex((axis) => Math.abs(axis.z) > 0.99)), 40 / 12);
  for (const limit of [1, 4]) assertNear(new THREE.Box3().setFromArray(colliders(limit)[0]).max, [0.5, 0.5, 1]);
});

test('a stroke of thirty frames cuts once, and a click not at all', () => {
  for (const curved of [false, true]) {
    const [{ slicer, scene, log }, { canvas, press, move, lift }] = [game({ curved }), touchscreen()];
    const stop = slicer.add(box('melon')).listen(canvas, eye());
    press(300, 300);
    move(303, 302);
    lift();
    press(300, 10);
    for (let frame = 1; frame < 30; frame++) move(300, 20 * frame);
    lift();
    assert.deepEqual([volumes(scene.children), log], [[0.5, 0.5], ['melon cut']]);
    stop();
    press(10, 300);
    move(590, 300);
    lift();
    assert.equal(slicer.pieces.length, 2);
  }
});

test('a sword that twists as it swings cuts once, and a U cuts where it goes', () => {
  const { slicer } = game();
  slicer.add(box());
  for (let frame = 0; frame <= 30; frame++) slicer.sword(vector(0.1 * Math.sin(frame / 9), 2 - frame / 8, 2), vector(0.2 * Math.cos(frame / 5), 2.5 - frame / 6, -2), 1 / 60);
  assert.equal(slicer.lift().length + slicer.pieces.length, 2);

  const curved = game({ curved: true }).slicer.add(box());
  for (const [x, y] of [[270, 100], [270, 310], [300, 330], [330, 310], [330, 100]]) curved.finger(eye(), { x, y }, SIZE, 0.1);
  assert.deepEqual([curved.lift().length, curved.pieces.length], [0, 2]);
});

test('limits and layers apply, what is hidden is left, and what goes is disposed of', () => {
  const refusals = [];
  const { slicer, scene, log } = game({ maxPieces: 2, maxTimesCut: 1, onLimit: (object, reason) => refusals.push(`${object.name} ${reason}`) });
  const [small, large, hidden, other] = [box('small'), box('large', 3, 3, 3).translateX(5), box('hidden'), box('other')];
  [small, large, hidden, other].forEach((object) => slicer.add(object));
  hidden.visible = false;
  other.layers.set(3);
  let disposed = 0;
  slicer.cut(plane(0, 1, 0, 0), { only: [small, hidden, other], layers: new THREE.Layers() }).forEach((piece) => piece.geometry.addEventListener('dispose', () => disposed++));
  slicer.cut(plane(0, 0, 1, 0), { layers: new THREE.Layers() });
  assert.deepEqual([log, disposed, names(scene.children)], [['small cut', 'large cut', 'small maxPieces', 'small maxPieces'], 2, ['hidden', 'other', 'large', 'large']]);
  slicer.cut(plane(1, 0, 0, 5));
  assert.deepEqual(refusals.slice(-2), ['large maxTimesCut', 'large maxTimesCut']);
  slicer.dispose();
  assert.deepEqual(names(scene.children), ['hidden', 'other']);
});

test('pieces are cut where they have been moved to, below a holder that is moved too', () => {
  const { slicer, scene } = game();
  scene.translateX(3).scale.setScalar(2);
  const [front] = slicer.add(box()).cut(plane(1, 0, 0, 3));
  assertNear(front.position, [0.25, 0, 0]);
  front.position.y = 5;
  assert.deepEqual(volumes(slicer.cut(plane(0, 1, 0, 10.5))), [1, 3]);
});

function level() {
  const [made, { root }] = [game(), knight()];
  made.slicer.add(root).add(box('pillar', 1, 3, 1).translateZ(5), { capMaterial: paint({ name: 'stone' }) }).add(box('crate').translateZ(-5));
  return { ...made, root };
}

function play({ slicer, root }) {
  slicer.cut(chop(2));
  const seeds = [-1, 0, 1].map((y) => vector(0, y, 5));
  slicer.cut({ seeds }, { only: slicer.objects.find((object) => object.name === 'pillar'), anchor: (shard) => shard.position.y < -0.5 });
  root.position.y = 0.01;
}

test('a wall stands, takes a hole, and falls when its bonds break', () => {
  const held = level();
  play(held);
  const [holed] = held.slicer.cut({ tool: Tool.cuboid(0.1, 0.1, 2), at: vector(0, 0, 5) }, { keep: 'front' });
  assert.deepEqual([held.log, held.slicer.damage(vector(0, -0.5, 5), 0.3, 0.6)], [['pillar cut', 'pillar cut'], []]);
  const [fallen] = held.slicer.damage(vector(0, -0.5, 5), 0.3, 0.6);
  assert.deepEqual([volumes(fallen), fallen[0], held.log.at(-1)], [[0.99, 1], holed, '2 loose']);
});

/** What a level that `play` was played in must be like. */
function assertPlayed({ slicer, root, scene }) {
  assert.deepEqual(names(scene.children).sort(), ['crate', 'knight', 'knight forearm', 'pillar', 'pillar', 'pillar']);
  assertNear(boxAround(root.getObjectByName('knight body')).max.x, 2);
  assert.equal(scene.getObjectByName('pillar').material.at(-1).name, 'stone');
  assert.deepEqual(slicer.damage(vector(0, 0.5, 5), 0.3, 1).map(volumes), [[1]]);
}

test('a saved game goes on to the same bits', () => {
  const [original, later] = [level(), level()];
  play(original);
  const bytes = original.slicer.save();
  later.slicer.add(box('spare'));
  later.root.position.y = 0.01;
  later.slicer.restore(bytes);
  const outcome = (played) => (assertPlayed(played), played.slicer.cut(plane(1, 0.2, 0, 0.3)).map((piece) => [piece.position, piece.geometry.attributes.position.array]));
  assert.deepEqual(outcome(later), outcome(original));
  assert.throws(() => later.slicer.restore(bytes), /needs an uncut object named "/);
  assert.throws(() => later.slicer.restore(bytes.slice(0, 99)), /cut short/);
});

// The file is as version 1 wrote it, and is never written again.
test('a game that version 1 saved opens whole', () => {
  const later = level();
  later.slicer.restore(readFileSync('test/slicer-1.bin'));
  assertPlayed(later);
});

test('searches find objects as posed, and a decal follows its bone', () => {
  const { slicer, root, scene } = level();
  const [forearm, crate] = [root.getObjectByName('forearm'), scene.getObjectByName('crate')];
  forearm.position.y = 1;
  const search = slicer.search();
  assertNear([search.nearest(vector(2, 3, 0)).point.y, search.signedDistance(vector(0, 0, -5)), search.sweep(new THREE.Sphere(vector(0, 0, -9), 1), vector(0, 0, 1)).distance], [1.25, -0.5, 2.5]);
  assert.deepEqual([search.pick(new THREE.Ray(vector(0.1, 0, -9), vector(0, 0, 2))).object, search.isInside(vector(0, 0, 5)), search.objectsTouching(crate)], [crate, true, []]);
  assert.deepEqual([search.objectsOverlapping(new THREE.Box3(vector(-1, -1, -9), vector(1, 1, 1))), search.select(eye(), [{ x: 480, y: 150 }, { x: 560, y: 250 }], SIZE)].map(names), [['knight', 'crate'], ['knight', 'pillar']]);
  const [decal] = slicer.search({ only: root }).decals({ center: vector(2, 1, 0.1), direction: vector(0, 0, -1), size: vector(0.1, 0.1, 0.1) }, paint());
  forearm.position.y = 4;
  root.updateMatrixWorld(true);
  assertNear(boxAround(decal).max, [2.05, 4.05, 0.1]);
});

test('a released character is one rigid piece', () => {
  const { slicer, root, log } = level();
  slicer.cut(chop(2));
  const corpse = slicer.release(root);
  assertNear(boxAround(corpse).max, [2, 1, 0.5]);
  assert.deepEqual([[...log], root.parent, corpse.isSkinnedMesh, slicer.cut(plane(0, 1, 0, 0.5), { only: corpse }).length], [['knight cut'], null, undefined, 2]);
});

test('a long game does not grow the memory', () => {
  const [{ slicer }, { root }] = [game({ maxPieces: 10 }), knight()];
  const sizes = Array.from({ length: 500 }, (_, round) => {
    const copy = clone(root);
    slicer.add(copy).cut(chop(1 + (round % 10) / 10), { only: copy });
    slicer.remove(copy);
    return memoryBytes();
  });
  assert.deepEqual([sizes[499], slicer.objects.length], [sizes[150], 9]);
});

test('a restored game tells objects of one name apart, and has parts that were added late', () => {
  const crates = (made = game()) => {
    [0, 3, 6].forEach((x) => made.slicer.add(box('crate').translateX(x)));
    made.scene.children[0].add(box('lid', 1, 0.2, 1).translateY(0.55));
    return made;
  };
  const [original, later] = [crates(), crates()];
  original.slicer.remove(original.scene.children[1]);
  original.slicer.cut(plane(1, 0, 0, 0), { density: 50 });
  later.slicer.restore(original.slicer.save());
  assertNear(later.scene.children.map((object) => object.position.x), [6, 0.25, -0.25]);
  assertNear(later.slicer.pieces[0].cut.body.mass, original.slicer.pieces[0].cut.body.mass);
});

test('an object is cut as it is drawn now, and one that is not drawn troubles no other', () => {
  const { slicer, scene } = game();
  const [part, lost, seedling, pooled, orphan] = [box(), box(), box(), Object.assign(box(), { visible: false }), box()];
  seedling.scale.setScalar(0);
  scene.add(new THREE.Group().add(orphan));
  [new THREE.Group().add(part), lost, seedling, pooled, orphan].forEach((object) => slicer.add(object));
  assert.throws(() => slicer.add(part), /has been added already/);
  [part.position.x, lost.position.y] = [10, NaN];
  orphan.parent.removeFromParent();
  slicer.update(0.1);
  assert.equal(slicer.cut(plane(1, 0, 0, 0)).isCut, false);
  slicer.search().decals({ center: vector(10, 0, 0.5), direction: vector(0, 0, -1), size: vector(0.5, 0.5, 0.5) }, paint());
  assert.deepEqual(slicer.cut(plane(1, 0, 0, 10)).map((piece) => piece.cut.isClosed), [true, true]);
  [lost.position.y, pooled.visible] = [0, true];
  seedling.scale.setScalar(2);
  slicer.update(0.1);
  const pieces = slicer.cut(plane(1, 0, 0, 0));
  assert.deepEqual([volumes(pieces).sort(), pieces.some((piece) => Number.isNaN(piece.cut.body.linear.y))], [[0.5, 0.5, 0.5, 0.5, 4, 4], false]);
});

test('what stands is outside the budget', () => {
  const { slicer } = game({ maxPieces: 4 });
  assertNear(slicer.add(box('wall')).cut({ cells: 12 }, { anchor: () => true }).reduce((sum, shard) => sum + shard.cut.mass.volume, 0), 1);
  assert.deepEqual([slicer.add(box().translateX(5)).cut(plane(1, 0, 0, 5)).length, slicer.pieces.length], [2, 14]);
});

test('a listener that throws or cuts again still hears of each piece, before its removal', () => {
  const [scene, known] = [new THREE.Scene(), new Set()];
  const onPiece = (piece) => {
    if (known.add(piece).size === 1) slicer.cut(plane(0, 1, 0, 0));
    throw new Error('from the listener');
  };
  const slicer = new Slicer(scene, { maxPieces: 3, onPiece, onRemove: (object) => assert.ok(!object.cut || known.delete(object)) }).add(box());
  assert.throws(() => slicer.cut(plane(1, 0, 0, 0)), /from the listener/);
  assert.deepEqual([known, new Set(scene.children), known.size], [new Set(slicer.pieces), known, 3]);
  assert.throws(() => slicer.cut({ cells: 4 }, { anchor: () => assert.fail('from the anchor') }), /from the anchor/);
  assert.deepEqual(new Set(scene.children), known);
  assert.throws(() => slicer.add(box(), { density: -1 }), /density must be/);
});
