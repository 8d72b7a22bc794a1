// Rays beside three-mesh-bvh, and cuts beside three-pinata, in turn and in one run.
import assert from 'node:assert/strict';
import { DestructibleMesh } from '@dgreenheck/three-pinata';
import * as THREE from 'three';
import { acceleratedRaycast, MeshBVH, SAH } from 'three-mesh-bvh';
import { init, raycast, slice } from 'meshblade/three';

const ROUNDS = 7;
const material = new THREE.MeshBasicMaterial();
let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647 - 0.5;
const somewhere = (reach) => new THREE.Vector3(random(), random(), random()).multiplyScalar(reach);

function race(name, target, units, ours, theirs) {
  const time = (work) => {
    const begun = performance.now();
    work();
    return ((performance.now() - begun) * 1000) / units;
  };
  const rounds = Array.from({ length: ROUNDS + 2 }, () => [time(ours), time(theirs)]).slice(2);
  const [own, other, ratio] = [(round) => round[0], (round) => round[1], (round) => round[1] / round[0]].map((value) => rounds.map(value).sort((a, b) => a - b));
  const middle = ROUNDS >> 1;
  const times = `${own[middle].toFixed(2)} µs beside ${other[middle].toFixed(2)}`;
  console.log(`${name.padEnd(28)} ${times.padEnd(34)} ${ratio[middle].toFixed(1)}× (${ratio[0].toFixed(1)}–${ratio.at(-1).toFixed(1)}), target ${target}`);
}

await init();
for (const [label, around, along] of [['1k', 10, 50], ['10k', 25, 200], ['100k', 80, 625]]) {
  const knot = () => new THREE.TorusKnotGeometry(1, 0.35, along, around);
  const ours = Object.assign(new THREE.Mesh(knot(), material), { raycast });
  const theirs = Object.assign(new THREE.Mesh(knot(), material), { raycast: acceleratedRaycast });
  theirs.geometry.boundsTree = new MeshBVH(theirs.geometry, { strategy: SAH });
  const rays = Array.from({ length: 30_000 }, () => somewhere(1).setLength(6)).map((origin) => new THREE.Ray(origin, somewhere(3).sub(origin).normalize()));
  for (const firstHitOnly of [true, false]) {
    const raycaster = Object.assign(new THREE.Raycaster(), { firstHitOnly });
    const cast = (mesh) => () => rays.reduce((sum, ray) => sum + Object.assign(raycaster, { ray }).intersectObject(mesh, false).length, 0);
    assert.ok(Math.abs(cast(ours)() - cast(theirs)()) < 5, 'the hits differ');
    race(`${firstHitOnly ? 'nearest hit' : 'all hits'}, ${label}`, 2, rays.length, cast(ours), cast(theirs));
  }

  // Both find islands, and both give three.js meshes.
  const [normal, pinata] = [new THREE.Vector3(0.81, 0.47, 0.35).normalize(), new DestructibleMesh(knot(), material, material)];
  const cuts = [() => slice(ours, new THREE.Plane(normal, -0.05), { islands: true }), () => pinata.slice(normal, normal.clone().multiplyScalar(0.05))];
  const repeats = Math.ceil(20_000 / (around * along));
  const repeated = (cut) => () => Array.from({ length: repeats }).forEach(() => cut().forEach((piece) => piece.geometry.dispose()));
  assert.ok(cuts.every((cut) => cut().length >= 2));
  race(`cut, ${label}`, 10, repeats, ...cuts.map(repeated));
}
