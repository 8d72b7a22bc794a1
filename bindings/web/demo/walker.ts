// A gingerbread man with jam inside: skinned limbs, and rigid props on his bones.
import * as THREE from 'three';
import { castingShadows, type Model } from './model.js';

type Point = [x: number, y: number, z: number];

const STRIDE_SECONDS = 1.5;

const paint = (name: string, color: number, roughness = 0.8) => new THREE.MeshStandardMaterial({ name, color, roughness });

/** Each bone's parent, and where it is when he stands with his limbs apart. */
function boneTable(): [name: string, parent: string | undefined, place: Point][] {
  const side = (name: string, x: number): ReturnType<typeof boneTable> => [
    [`${name}Arm`, 'chest', [0.36 * x, 2, 0]],
    [`${name}Forearm`, `${name}Arm`, [0.85 * x, 1.8, 0]],
    [`${name}Hand`, `${name}Forearm`, [1.3 * x, 1.62, 0]],
    [`${name}Thigh`, 'hips', [0.25 * x, 1.25, 0]],
    [`${name}Shin`, `${name}Thigh`, [0.31 * x, 0.7, 0]],
    [`${name}Foot`, `${name}Shin`, [0.36 * x, 0.21, 0]],
  ];
  return [['hips', undefined, [0, 1.45, 0]], ['chest', 'hips', [0, 1.85, 0]], ['head', 'chest', [0, 2.25, 0]], ...side('left', 1), ...side('right', -1)];
}

class Figure {
  readonly root = Object.assign(new THREE.Group(), { name: 'gingerbread' });
  readonly #bones = new Map<string, THREE.Bone>();
  readonly #skeleton: THREE.Skeleton;

  constructor() {
    for (const [name, parent, place] of boneTable()) {
      const bone = Object.assign(new THREE.Bone(), { name });
      bone.position.set(...place);
      (parent ? this.#bones.get(parent)! : this.root).attach(bone);
      this.#bones.set(name, bone);
    }
    this.root.updateMatrixWorld(true);
    this.#skeleton = new THREE.Skeleton([...this.#bones.values()]);
  }

  placeOf(bone: string): THREE.Vector3 {
    return this.#bones.get(bone)!.getWorldPosition(new THREE.Vector3());
  }

  /** A capsule that passes from one bone to another about its middle. */
  limb(bones: [string, string], from: THREE.Vector3, to: THREE.Vector3, radius: number, material: THREE.Material): void {
    const geometry = new THREE.CapsuleGeometry(radius, from.distanceTo(to), 6, 20, 10);
    const { position } = geometry.attributes;
    const shares = Array.from({ length: position.count }, (_, at) => THREE.MathUtils.smoothstep(position.getY(at), -0.2, 0.2));
    const joints = bones.map((name) => this.#skeleton.bones.indexOf(this.#bones.get(name)!));
    geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(shares.flatMap(() => [...joints, 0, 0]), 4));
    geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(shares.flatMap((share) => [1 - share, share, 0, 0]), 4));
    geometry.applyQuaternion(new THREE.Quaternion().setFromUnitVectors(THREE.Object3D.DEFAULT_UP, to.clone().sub(from).normalize()));
    const mesh = new THREE.SkinnedMesh(geometry.translate(...from.clone().lerp(to, 0.5).toArray()), material);
    this.root.add(mesh);
    mesh.bind(this.#skeleton, new THREE.Matrix4());
  }

  prop(bone: string, geometry: THREE.BufferGeometry, material: THREE.Material, offset: Point): void {
    this.#bones.get(bone)!.add(new THREE.Mesh(geometry.translate(...offset), material));
  }
}

function walk(): THREE.AnimationClip {
  const phases = Array.from({ length: 17 }, (_, at) => (at * Math.PI) / 8);
  const times = phases.map((phase) => (phase * STRIDE_SECONDS) / (2 * Math.PI));
  const turning = (bone: string, angles: (phase: number) => Point) =>
    new THREE.QuaternionKeyframeTrack(`${bone}.quaternion`, times, phases.flatMap((phase) => new THREE.Quaternion().setFromEuler(new THREE.Euler(...angles(phase))).toArray()));
  const side = (name: string, sign: number) => [
    turning(`${name}Thigh`, (phase) => [-0.4 * sign * Math.sin(phase), 0, 0]),
    turning(`${name}Shin`, (phase) => [0.7 * Math.max(sign * Math.cos(phase), 0) ** 2, 0, 0]),
    turning(`${name}Arm`, (phase) => [0.5 * sign * Math.sin(phase), 0, -0.3 * sign]),
    turning(`${name}Forearm`, (phase) => [0, -sign * (0.45 - 0.25 * sign * Math.sin(phase)), 0]),
  ];
  const bob = new THREE.VectorKeyframeTrack('hips.position', times, phases.flatMap((phase) => [0, 1.45 - 0.07 * Math.sin(phase) ** 2, 0]));
  return new THREE.AnimationClip('walk', STRIDE_SECONDS, [bob, turning('head', (phase) => [0, 0, 0.07 * Math.sin(phase)]), ...side('left', 1), ...side('right', -1)]);
}

function decorate(figure: Figure): void {
  const [icing, cherry, mint, liquorice] = [paint('icing', 0xfff6ea), paint('cherry', 0xd8263a, 0.35), paint('mint', 0x35b873, 0.35), paint('liquorice', 0x241c22, 0.4)];
  const ball = (radius: number) => new THREE.SphereGeometry(radius, 14, 10);
  for (let dot = -3; dot <= 3; dot++) {
    const smile = new THREE.Vector3(0.06 * dot, -0.15 + 0.01 * dot * dot, 0.37).setLength(0.41);
    figure.prop('head', ball(0.036), icing, [smile.x, 0.36 + smile.y, smile.z]);
  }
  figure.prop('head', new THREE.CylinderGeometry(0.4, 0.4, 0.05, 24), liquorice, [0, 0.7, 0]);
  figure.prop('head', new THREE.CylinderGeometry(0.27, 0.24, 0.34, 24), liquorice, [0, 0.87, 0]);
  figure.prop('chest', new THREE.TorusGeometry(0.26, 0.09, 10, 24).rotateX(Math.PI / 2), cherry, [0, 0.4, 0]);
  figure.prop('chest', ball(0.075), mint, [0, 0.05, 0.42]);
  figure.prop('hips', ball(0.075), cherry, [0, 0.15, 0.42]);
  figure.prop('rightHand', new THREE.CylinderGeometry(0.035, 0.035, 0.8, 10).rotateX(0.7), icing, [0, 0.2, 0.17]);
  figure.prop('rightHand', new THREE.SphereGeometry(0.2, 18, 12), mint, [0, 0.55, 0.46]);
  for (const [side, x] of [['left', 1], ['right', -1]] as const) {
    figure.prop('head', ball(0.06), liquorice, [0.15 * x, 0.46, 0.37]);
    figure.prop(`${side}Hand`, new THREE.TorusGeometry(0.165, 0.035, 8, 20).rotateY(Math.PI / 2).rotateZ(-0.38 * x), icing, [-0.12 * x, 0.048, 0]);
    figure.prop(`${side}Foot`, new THREE.TorusGeometry(0.205, 0.035, 8, 20).rotateX(Math.PI / 2), icing, [-0.014 * x, 0.14, 0]);
  }
}

export function walker(): Model {
  const [figure, dough] = [new Figure(), paint('dough', 0xb96f34)];
  figure.limb(['hips', 'chest'], figure.placeOf('hips'), figure.placeOf('chest'), 0.43, dough);
  figure.prop('head', new THREE.SphereGeometry(0.42, 28, 20), dough, [0, 0.36, 0]);
  for (const side of ['left', 'right']) {
    figure.limb([`${side}Arm`, `${side}Forearm`], figure.placeOf(`${side}Arm`), figure.placeOf(`${side}Hand`), 0.17, dough);
    figure.limb([`${side}Thigh`, `${side}Shin`], figure.placeOf(`${side}Thigh`), figure.placeOf(`${side}Foot`), 0.21, dough);
  }
  decorate(figure);
  const object = Object.assign(castingShadows(figure.root), { animations: [walk()] });
  object.scale.setScalar(0.9);
  const roam = (seconds: number) => {
    const angle = 0.45 * seconds - Math.PI / 2;
    object.position.set(1.3 * Math.sin(angle), 0, 1.3 * Math.cos(angle) - 0.6);
    object.rotation.y = angle + Math.PI / 2;
  };
  return { object, options: { insides: { dough: paint('jam', 0xe0305a, 0.3) } }, roam };
}
