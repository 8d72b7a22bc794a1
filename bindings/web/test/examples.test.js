import assert from 'node:assert/strict';
import { test } from 'node:test';
import RAPIER from '@dimforge/rapier3d-compat';
import * as THREE from 'three';
import { init } from 'meshblade/three';
import { dismemberGame } from '../examples/dist/dismember.js';
import { fruitGame } from '../examples/dist/fruit.js';
import { assertNear, boxAround, eye, knight, paint, touchscreen } from './support.js';

await Promise.all([init(), RAPIER.init()]);
const repeat = (count, work) => Array.from({ length: count }, (_, frame) => work(frame));

test('a thrown fruit is halved once, and its halves fly on, part, and are cleared away', () => {
  const [scene, { canvas, press, move, lift }] = [new THREE.Scene(), touchscreen()];
  const { toss, step } = fruitGame(scene, eye(), canvas);
  toss(new THREE.Mesh(new THREE.SphereGeometry(0.6), paint()).translateY(-4), paint());
  repeat(25, step);
  press(300, 10);
  repeat(12, (frame) => (move(300, 50 * frame + 40), step()));
  lift();
  const [halves, heights] = [[...scene.children], scene.children.map((half) => half.position.y)];
  repeat(10, step);
  assert.ok(halves.length === 2 && halves.every((half, at) => half.position.y > heights[at] && Math.abs(half.position.x) > 0.35));
  repeat(200, step);
  assert.equal(scene.children.length, 0);
});

test('a sword takes off a hand with its shield, which comes to rest on the floor while the body goes on', () => {
  const [scene, { root, forearm, walk }, sword] = [new THREE.Scene(), knight(), new THREE.Object3D()];
  const step = dismemberGame(scene, root.translateY(1), walk, sword);
  repeat(30, (frame) => (sword.position.set(1.9, 0.5, 2 - frame / 7), step()));
  repeat(200, step);
  const [, hand] = scene.children;
  assert.deepEqual(scene.children.map((object) => object.name), ['knight', 'knight forearm']);
  assertNear([boxAround(hand).min.y, boxAround(root.getObjectByName('knight body')).max.x], [0, 1.9], 0.05);
  assert.notEqual(forearm.rotation.y, 0);
});
