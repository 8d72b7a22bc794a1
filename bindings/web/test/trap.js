// Run by core.test.js, with a small limit on wasm memory: it fills that, so that a cut and an export fail.
import assert from 'node:assert/strict';
import { TorusKnotGeometry } from 'three';
import { init, Mesh, releaseMemory } from 'meshblade';

await init();
const { attributes, index } = new TorusKnotGeometry(1, 0.35, 400, 48);
const knot = Mesh.from({ positions: attributes.position.array, indices: index.array }, { mendSeams: true });
const other = knot.clone();
const planes = [[1, 0, 0, 0.1], [0, 1, 0, 0.1], [0, 0, 1, 0.1]];

const ballast = [];
const weigh = (count) => Mesh.from({ positions: Float32Array.from({ length: 9 * count }, (_, at) => (at * at) % 101) });
for (const count of [5000, 100]) assert.throws(() => { for (;;) ballast.push(weigh(count)); }, /out of memory/);
assert.throws(() => knot.cut({ planes }, { islands: true }), /out of memory/);
assert.throws(() => other.toArrays(), /out of memory/);
ballast.forEach((mesh) => mesh.dispose());

const { pieces } = knot.cut({ planes });
assert.ok(pieces.length === 8 && pieces.every((piece) => piece.mesh.isClosed));
assert.equal(other.toArrays().indices.length, index.count);

// No failure kept any memory, and what the cutter holds can be had for meshes.
const room = () => {
  const meshes = [];
  assert.throws(() => { for (;;) meshes.push(weigh(1000)); }, /out of memory/);
  meshes.forEach((mesh) => mesh.dispose());
  return meshes.length;
};
pieces.forEach((piece) => piece.mesh.dispose());
const beforeRelease = room();
releaseMemory();
assert.ok(room() > beforeRelease + 5);
[knot, other].forEach((mesh) => mesh.dispose());
