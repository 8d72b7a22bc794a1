import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { init, memoryBytes, Mesh } from 'meshblade';
import full from 'meshblade-full';

const lines = readFileSync('../../crates/meshblade-testkit/portable.txt', 'utf8').split('\n').map((line) => line.split(' '));
const given = Object.fromEntries(lines.map(([name, ...numbers]) => [name, numbers.map(Number)]));
const rows = (values, width) => Array.from({ length: values.length / width }, (_, at) => values.slice(at * width, (at + 1) * width));
const knot = () => Mesh.from({ positions: given.positions, indices: given.indices, uvs: [given.uvs] });
const tetrahedron = { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1], indices: [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3] };

test('use before init() says so', async () => {
  assert.throws(knot, /await init\(\)/);
  await Promise.all([init(), init()]);
});

test('picks and cuts give the hash that Rust gives', () => {
  let [mesh, hash] = [knot(), 2166136261];
  const add = (values) => new Uint32Array(values.buffer).forEach((word) => (hash = Math.imul(hash ^ word, 16777619) >>> 0));
  for (const plane of rows(given.planes, 4)) {
    for (const hit of rows(given.rays, 6).map((ray) => mesh.pick(ray, ray.slice(3))).filter(Boolean)) {
      [Float32Array.of(hit.t), Int32Array.of(hit.triangle)].forEach(add);
    }
    for (const piece of mesh.cut({ planes: [plane] }, { capUv: 1 }).pieces) {
      const { positions, uvs, indices } = (mesh = piece.mesh).toArrays();
      [positions, uvs[0], indices].forEach(add);
    }
  }
  assert.equal(hash, given.hash[0]);
});

test('options, outlines, mass and hulls reach the caller', () => {
  const mesh = Mesh.from({ ...tetrahedron, custom: [{ width: 1, values: [0, 8, 0, 0] }] });
  const { pieces, outlines, report } = mesh.cut({ planes: [[1, 0, 0, 1]] }, { keep: 'front' }, [2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
  assert.deepEqual(pieces.map((piece) => [piece.sides, piece.push, piece.mesh.isClosed, piece.mesh.timesCut]), [[['front'], [1, 0, 0], true, 1]]);
  assert.deepEqual([outlines.map((outline) => [outline.kind, outline.points.length]), report.capped], [[['outer', 9]], 1]);
  assert.deepEqual(new Set(pieces[0].mesh.toArrays().custom[0].values), new Set([0, 4, 8]));
  assert.ok(Math.abs(pieces[0].mesh.mass().volume - 1 / 48) < 1e-9 && pieces[0].mesh.hull().length === 12);
  assert.deepEqual(mesh.pickAll([0.25, 0.25, -1], [0, 0, 1]).map((hit) => hit.t), [1, 1.5]);
  assert.deepEqual(mesh.cut({ blade: [[5, 0, 0.5], [6, 0, 0.5], [5, 1, 0.5]] }).pieces, []);
});

test('bad input names its cause', () => {
  const mesh = Mesh.from(tetrahedron);
  const faults = [
    [() => Mesh.from({}), /positions must be a flat array/],
    [() => Mesh.from({ positions: [[0, 0, 0]] }), /positions must be a flat array/],
    [() => Mesh.from({ ...tetrahedron, indices: [0, 1, -1] }), /indices\[2\] is negative/],
    [() => Mesh.from({ ...tetrahedron, indices: [0, 1, 9] }), /names vertex 9/],
    [() => Mesh.from({ ...tetrahedron, normals: [0, 0, 1] }), /normal array has 3/],
    [() => Mesh.from({ positions: tetrahedron.positions.with(4, NaN), indices: [0, 1, 2] }), /position of vertex 1/],
    [() => mesh.pick([0, 0, 0], [0, 0, 0]), /a direction/],
    [() => mesh.cut({ planes: [[0, 0, 0, 1]] }), /invalid plane/],
    [() => mesh.cut({ planes: [[1, 0, 0, 0]] }, { keep: 'left' }), /keep is one of front, back/],
    [() => mesh.cut({}), /a shape has/],
    [() => (mesh.dispose(), mesh.dispose(), mesh.triangleCount), /disposed/],
  ];
  for (const [fault, cause] of faults) assert.throws(fault, cause);
});

test('what the small build lacks says where it is', async () => {
  assert.throws(() => knot().cut({ cells: 5 }), /shatters are in the package meshblade-full/);
  await assert.rejects(init(full), /before any other init/);
});

test('refused meshes leave no memory behind', () => {
  const positions = new Float32Array(300_000).fill(NaN);
  const sizes = Array.from({ length: 50 }, () => (assert.throws(() => Mesh.from({ positions })), memoryBytes()));
  assert.equal(sizes[49], sizes[1]);
});

test('a mesh is cut, exported and disposed of after those calls have run out of memory', () => {
  execFileSync(process.execPath, ['--wasm-max-mem-pages=400', 'test/trap.js']);
});

test('the packed package is under 400 kB', () => {
  const [{ size }] = JSON.parse(execFileSync('npm', ['pack', '--dry-run', '--json']));
  console.log(`packed: ${size} bytes`);
  assert.ok(size < 400_000);
});
