// Run by core.test.js, with a small limit on wasm memory: it fills that, so that a cut and an export fail.
import assert from 'node:assert/strict';
import { TorusKnotGeometry } from 'three';
import { init, Mesh } from 'meshblade';

await init();
const { attributes, index } = new TorusKnotGeometry(1, 0.35, 400, 48);
const knot = Mesh.from({ positions: attributes.position.array, indices: index.array }, { mendSeams: true });
const other = knot.clone();
const planes = [[1, 0, 0, 0.1], [0, 1, 0, 0.1], [0, 0, 1, 0.1]];

const ballast = [];
const weigh = (count) => Mesh.from({ positions: Float32Array.from({ length: 9 * count }, (_, at) => (at * at) % 101) });
for (const count of [5000, 100]) assert.throws(() => { for (;;) ballast.push(weigh(count)); });
assert.throws(() => knot.cut({ planes }, { islands: true }));
assert.throws(() => other.toArrays());
ballast.forEach((mesh) => mesh.dispose());

const { pieces } = knot.cut({ planes });
assert.ok(pieces.length === 8 && pieces.every((piece) => piece.mesh.isClosed));
assert.equal(other.toArrays().indices.length, index.count);
[knot, other].forEach((mesh) => mesh.dispose());
