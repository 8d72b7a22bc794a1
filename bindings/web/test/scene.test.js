import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { BoxGeometry } from 'three';
import { init, memoryBytes, Mesh, restore, save, Scene, Structure, Tool, Tracker } from 'meshblade';
import full from 'meshblade-full';
import { toolsHashes } from './portable.js';
import { assertNear, eye } from './support.js';

await init(full);
const { attributes, index } = new BoxGeometry();
const cube = Mesh.from({ positions: attributes.position.array, indices: index.array, uvs: [attributes.uv.array], colors: { width: 3, values: Array(72).fill(1) } });
const at = (x, y = 0, z = 0) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];
const camera = { view: at(0, 0, -6), projection: eye().projectionMatrix.elements, size: [600, 600] };
const volume = ({ mesh }) => mesh.mass().volume;

test("models, tools, strokes, shatters, saves, colliders and distances give Rust's hash", () => {
  assert.equal(...toolsHashes(['portable', 'portable-tools'].map((name) => readFileSync(`../../crates/meshblade-testkit/${name}.txt`, 'utf8')).join('')));
});

test('a game that Rust saved in version 1 opens', () => {
  const { scene, meshes, structures, extra } = restore(readFileSync('../../crates/meshblade/tests/core/saved-1.bin'));
  assert.deepEqual([scene.objects.length, meshes.length, structures[0].bonds.length, new TextDecoder().decode(extra)], [6, 1, 5, 'level 3']);
  assert.throws(() => restore(save({ scene }).slice(0, -1)), /cut short/);
});

test('each ready-made tool takes its own volume, and a path cuts where it passes', () => {
  const tools = [Tool.ball(0.25), Tool.cuboid(0.1, 0.2, 0.5), Tool.cylinder(0.2, 0.5), Tool.cone(0.2, 0.5), Tool.capsule(0.2, 0.2), Tool.from(cube)];
  assertNear(tools.map((tool) => 1 - volume(cube.cut({ tool, at: tool === tools[5] ? [0.75, 0, 0] : undefined }, { keep: 'front' }).pieces[0])), [0.065, 0.01, 0.062, 0.021, 0.057, 0.25], 0.003);
  const vee = [[-0.1, 0.5], [0, 0], [0.1, 0.5]];
  assert.deepEqual(cube.cut({ ...camera, path: vee }).pieces.map((piece) => volume(piece) < 0.1).sort(), [false, true]);
});

test('caps take an inside, a submesh, a colour or their depth', () => {
  const half = (mesh, options) => mesh.cut({ planes: [[1, 0, 0, 0]] }, options).pieces[0].mesh.toArrays();
  assert.deepEqual([half(cube.withInsides([0])), half(cube, { capSubmesh: 0 })].map(({ submeshes }) => Array.from(submeshes, Boolean)), [[true, false, true], [true]]);
  assert.ok(half(cube, { capColor: [1, 0.25, 0] }).colors.values.includes(0.25));
  assert.ok(half(cube, { capDepth: 0.5 }).positions.length > half(cube).positions.length);
});

test('a scene has layers and limits, and says what they did', () => {
  const scene = new Scene({ maxPieces: 3, maxTimesCut: 2, minVolume: 0.05 });
  const [near, far] = [scene.insert(cube), scene.insert(cube, at(0, 5))];
  scene.set(far, { layers: 2, tag: 7 });
  const { cuts } = scene.cut({ planes: [[1, 0, 0, 0.25]] }, { layers: 1, centerPivots: true });
  assert.deepEqual(cuts.map((cut) => [cut.object, cut.pieces.map((piece) => [piece.sides[0], scene.get(piece.object).pivot[0]])]), [[near, [['front', 0.375], ['back', -0.125]]]]);
  assert.throws(() => scene.get(near), /removed|cut|stale/);
  const { dropped } = scene.cut({ planes: [[0, 0, 1, 0.4]] });
  assert.deepEqual(dropped.map(({ reason }) => reason).sort(), ['maxPieces', 'maxPieces', 'minVolume']);
  assert.deepEqual(scene.objects.map((object) => scene.get(object).tag).sort(), [0, 0, 7]);
  assert.deepEqual(scene.cut({ planes: [[0, 1, 0, 0]] }).skipped.map(({ reason }) => reason), ['maxTimesCut', 'maxTimesCut']);
});

test('a scene answers every query, about all objects or some', () => {
  const scene = new Scene();
  const [first, second, third] = [0, 0.9, 5].map((x) => scene.insert(cube, at(x)));
  const search = scene.search();
  assert.deepEqual([search.pick([9, 0.1, 0.2], [-1, 0, 0]).object, search.pickAll([9, 0.1, 0.2], [-1, 0, 0]).length], [third, 6]);
  assert.equal(scene.search({ only: [first] }).pick([9, 0.1, 0.2], [-1, 0, 0]).t, 8.5);
  assertNear([search.nearest([7, 0, 0]).point, search.signedDistance([5, 0, 0.25]), search.sweep({ center: [8, 0, 0], radius: 1 }, [-1, 0, 0]).hit.t].flat(), [5.5, 0, 0, -0.25, 1.5]);
  assert.deepEqual([search.nearest([7, 0, 0], 1), search.isInside([0, 0, 0]), search.isInside([3, 0, 0])], [undefined, true, false]);
  assert.deepEqual([search.objectsTouching(first), search.objectsOverlapping({ min: [-1, -1, -1], max: [1, 1, 1], matrix: at(5) })], [[second], [third]]);
  assert.equal(search.overlapping({ center: [6, 0, 0], to: [9, 0, 0], radius: 0.6 }).length, 2);
  assert.deepEqual(search.select(camera, [[280, 280], [310, 320]], { visibleOnly: true }).map((hit) => hit.object), [first, first]);
  const [decal] = search.decals({ center: [5, 0, 0.5], direction: [0, 0, -1], size: [0.5, 0.5, 0.5] });
  assertNear([decal.object, Math.max(...decal.arrays.positions.filter((_, k) => k % 3 === 0)), Math.max(...decal.uvs)], [third, 0.25, 1]);
  assert.throws(() => search.nearest([NaN, 0, 0]), /finite/);
});

test('a tracker strikes once for a swing', () => {
  const [scene, tracker] = [new Scene(), new Tracker()];
  const object = scene.insert(cube);
  const strikes = Array.from({ length: 30 }, (_, frame) => tracker.finger(scene, camera, [300, 20 * frame], 1 / 60)).flat().concat(tracker.lift(scene));
  assert.deepEqual(strikes.map((strike) => scene.cut(strike.shape, { only: [strike.object] }).cuts.map((cut) => [cut.object, cut.pieces.length])), [[[object, 2]]]);
});

test('a pillar falls when its foot is shot away', () => {
  const { pieces, bonds } = cube.cut({ seeds: [[0, -0.4, 0], [0, 0, 0], [0, 0.4, 0]] });
  const pillar = Structure.from(pieces, bonds);
  pillar.anchor(0);
  assert.deepEqual([pieces.map((piece) => piece.cell), pillar.damage([0, -0.2, 0], 0.1, 0.6)], [[0, 1, 2], []]);
  const [fallen] = restore(save({ structures: [pillar] })).structures[0].damage([0, -0.2, 0], 0.1, 0.6);
  assertNear([...fallen.shards, fallen.mass.volume], [1, 2, 0.7]);
});

test('bad shapes and options name their cause', async () => {
  const faults = [
    [() => cube.cut({ planes: [[1, 0, 0, 0]] }, { iland: true }), /did you mean "islands"/],
    [() => cube.cut({ cells: 9, impact: [0, 0, 0] }), /needs a radius/],
    [() => cube.cut({ cells: 1e6 }), /10,?000/],
    [() => cube.cut({ cells: -1 }), /whole numbers/],
    [() => Tool.from(Mesh.from({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] })), /open|closed/],
    [() => new Scene({ maxPieces: NaN }), /maxPieces must be/],
    [() => restore('text'), /Uint8Array/],
  ];
  for (const [fault, cause] of faults) assert.throws(fault, cause);
  await assert.rejects(init({ ...full, exports: 'older' }), /same version/);
});

test('scenes, searches and saves leave no memory behind', () => {
  const sizes = Array.from({ length: 600 }, () => {
    const scene = new Scene();
    scene.insert(cube);
    scene.cut({ cells: 8 });
    scene.search().decals({ center: [0, 0, 0.5], direction: [0, 0, -1], size: [1, 1, 1] });
    [restore(save({ scene })).scene, scene].forEach((each) => each.dispose());
    return memoryBytes();
  });
  assert.equal(sizes[599], sizes[100]);
});
