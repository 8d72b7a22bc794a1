// Cuts of whole characters beside the same cuts in native code, blades and rays that pass far away, and a ray among
// 10,000 instances. `node scripts/characters.js NATIVE FILE...`, where NATIVE is the example `limbs`.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { init, raycast, slice } from 'meshblade/three';

const [SECONDS, CUTS, PASSES] = [0.4, 20, 8];
const vector = (x, y, z) => new THREE.Vector3(x, y, z);

/** Microseconds for each input, in the best pass, as the native side has it. Making the inputs is not timed. */
function best(makeInputs, work) {
  const passes = Array.from({ length: PASSES }, () => {
    const [inputs, begun] = [makeInputs(), performance.now()];
    inputs.forEach(work);
    return (1000 * (performance.now() - begun)) / inputs.length;
  });
  return Math.min(...passes);
}

async function posed(path) {
  const loader = new GLTFLoader().register(() => ({ name: 'no textures', loadTexture: async () => null }));
  const { scene, animations } = await loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, '');
  const mixer = new THREE.AnimationMixer(Object.assign(scene, { animations }));
  if (animations.length > 0) mixer.clipAction(animations[0]).play();
  mixer.update(SECONDS);
  scene.updateMatrixWorld(true);
  return scene;
}

async function measureCharacter(native, path) {
  const character = await posed(path);
  const { min, max } = new THREE.Box3().setFromObject(character, true);
  const heights = Array.from({ length: CUTS }, (_, at) => THREE.MathUtils.lerp(min.y, max.y, (at + 0.5) / CUTS));
  const [nativeTime, nativeTriangles] = String(execFileSync(native, [path, SECONDS, ...heights].map(String))).split(' ').map(Number);
  let triangles = 0;
  const cutting = (options) => (copy, at) => {
    const pieces = slice(copy, new THREE.Plane(vector(0, 1, 0), -heights[at]), { islands: true, ...options });
    for (const { geometry } of pieces.concat(pieces.body ?? [])) {
      triangles += geometry.index.count / 3 / PASSES;
      geometry.dispose();
    }
  };
  const whole = best(() => heights.map(() => clone(character)), cutting({ whole: true }));
  assert.ok(Math.abs(triangles / nativeTriangles - 1) < 0.02, `${triangles} triangles are not ${nativeTriangles}`);
  const apart = best(() => heights.map(() => character), cutting({}));

  const far = 50 * max.distanceTo(min);
  const [blade, caster] = [{ corners: [vector(far, 0, 0), vector(far, 1, 0), vector(far, 0, 1)] }, new THREE.Raycaster(vector(far, 0, 0), vector(0, 0, 1))];
  character.traverse((node) => node.isMesh && Object.assign(node, { raycast }));
  const missing = (work) => best(() => Array(200).fill(character), (object) => assert.equal(work(object).length, 0));
  const misses = [missing((object) => slice(object, blade, { whole: true })), missing((object) => caster.intersectObject(object))];
  const [cut, shares] = [`${whole.toFixed(0)} µs beside ${nativeTime.toFixed(0)}, ${(whole / nativeTime).toFixed(2)}×`, misses.map((time) => `1/${(whole / time).toFixed(0)}`)];
  console.log(`${basename(path).padEnd(28)} whole ${cut}; solid by solid ${apart.toFixed(0)} µs; far blade ${shares[0]}, far ray ${shares[1]}`);
}

function measureInstances() {
  const instances = new THREE.InstancedMesh(new THREE.IcosahedronGeometry(0.4, 2), new THREE.MeshBasicMaterial(), 10_000);
  for (let at = 0; at < instances.count; at++) instances.setMatrixAt(at, new THREE.Matrix4().setPosition(at % 100, 0, Math.floor(at / 100)));
  const casters = Array.from({ length: 100 }, (_, at) => new THREE.Raycaster(vector(50, 30, -20), vector(at - 49.97, -30, at + 20.02).normalize()));
  const casting = (method) => best(() => casters, (caster) => assert.ok(caster.intersectObject(Object.assign(instances, { raycast: method })).length > 0));
  const [ours, stock] = [raycast, THREE.InstancedMesh.prototype.raycast].map(casting);
  console.log(`a ray among 10,000 instances: ${ours.toFixed(0)} µs, beside three.js's ${stock.toFixed(0)}`);
}

await init();
const [native, ...paths] = process.argv.slice(2);
for (const path of paths) await measureCharacter(native, path);
measureInstances();
