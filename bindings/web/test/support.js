import assert from 'node:assert/strict';
import * as THREE from 'three';

export const vector = (x, y, z) => new THREE.Vector3(x, y, z);
export const paint = (options) => new THREE.MeshStandardMaterial(options);
export const plane = (x, y, z, offset) => new THREE.Plane(vector(x, y, z), -offset).normalize();
export const volumes = (pieces) => Array.from(pieces, (piece) => Number(piece.cut.mass.volume.toFixed(3)));
export const box = (name = '', ...size) => Object.assign(new THREE.Mesh(new THREE.BoxGeometry(...size), paint()), { name });

export function assertNear(found, wanted, tolerance = 1e-4) {
  const [a, b] = [found, wanted].map((value) => [value].flat().flatMap((item) => item.toArray?.() ?? item));
  assert.ok(a.length === b.length && a.every((number, at) => Math.abs(number - b[at]) <= tolerance), `${a} is not ${b}`);
}

export function boxAround(...objects) {
  return objects.reduce((all, object) => (object.updateMatrixWorld(true), all.expandByObject(object, true)), new THREE.Box3());
}

export function skinned(geometry, skeleton, jointAt, material = paint()) {
  const { position } = geometry.attributes;
  const joints = Array.from({ length: position.count }, (_, at) => [jointAt(position.getX(at)), 0, 0, 0]);
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(joints.flat(), 4));
  geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(joints.flatMap(() => [1, 0, 0, 0]), 4));
  const mesh = new THREE.SkinnedMesh(geometry, material);
  mesh.bind(skeleton, new THREE.Matrix4());
  return mesh;
}

/** A trunk of volume 2 about the origin, an arm along x to 2.5 that bends at 1.5, and a shield in its hand. */
export function knight() {
  const [root, ...bones] = [new THREE.Group(), new THREE.Bone(), new THREE.Bone()];
  ['knight', 'spine', 'forearm'].forEach((name, at) => ([root, ...bones][at].name = name));
  root.add(bones[0].add(bones[1].translateX(1.5))).updateMatrixWorld(true);
  const skeleton = new THREE.Skeleton(bones);
  root.add(skinned(new THREE.BoxGeometry(1, 2, 1), skeleton, () => 0, paint({ name: 'mail' })));
  root.add(skinned(new THREE.BoxGeometry(2.1, 0.2, 0.2, 21).translate(1.45, 0, 0), skeleton, (x) => Number(x > 1.45), paint({ name: 'skin' })));
  bones[1].add(box('shield', 0.1, 0.5, 0.5).translateX(1));
  const track = new THREE.QuaternionKeyframeTrack('forearm.quaternion', [0, 1, 2], [0, 0, 0, 1, 0, 0.1, 0, 0.995, 0, 0, 0, 1]);
  return { root, forearm: bones[1], walk: new THREE.AnimationClip('walk', 2, [track]) };
}

/** A small blade across the x axis. */
export const chop = (x) => ({ corners: [vector(x, -0.4, -0.4), vector(x, 0.4, -0.4), vector(x, 0.4, 0.4), vector(x, -0.4, 0.4)] });

export function eye() {
  const camera = new THREE.PerspectiveCamera(50, 1);
  camera.position.z = 6;
  return camera;
}

/** A canvas of 600 by 600 pixels, with a finger that is put down, moved and lifted. */
export function touchscreen() {
  const canvas = Object.assign(new EventTarget(), { style: {}, setPointerCapture() {}, getBoundingClientRect: () => ({ left: 10, top: 0, width: 600, height: 600 }) });
  const send = (type) => (x, y) => canvas.dispatchEvent(Object.assign(new Event(type), { pointerId: 1, button: 0, clientX: x + 10, clientY: y }));
  return { canvas, press: send('pointerdown'), move: send('pointermove'), lift: send('lostpointercapture') };
}
