// What is on the table, and how it falls.
import RAPIER from '@dimforge/rapier3d-compat';
import * as THREE from 'three';
import { hull, type Piece, slice, type Swipe } from 'meshblade/three';
import { TABLE_RADIUS } from './stage.js';

const MOST_PIECES = 200;
const STEP = 1 / 60;

export interface Thing {
  object: THREE.Object3D;
  name: string;
  cap: THREE.Material | undefined;
  body: RAPIER.RigidBody;
  /** Pieces own their geometry, and models share theirs with the loaded file. */
  volume?: number;
}

export function meshesOf(object: THREE.Object3D): THREE.Mesh[] {
  return object.getObjectsByProperty('isMesh', true) as THREE.Mesh[];
}

export class Table {
  things: Thing[] = [];
  readonly group = new THREE.Group();
  readonly #world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  #lag = 0;

  constructor() {
    this.#world.createCollider(RAPIER.ColliderDesc.cylinder(1, TABLE_RADIUS).setTranslation(0, -1, 0).setFriction(0.9));
  }

  /** A model stands still until it is cut. */
  place(object: THREE.Object3D, name: string, cap: THREE.Material | undefined): void {
    const body = this.#world.createRigidBody(RAPIER.RigidBodyDesc.fixed());
    this.group.add(object);
    object.updateMatrixWorld(true);
    this.things.push({ object, name, cap, body });
    for (const mesh of meshesOf(object).filter((part) => !(part instanceof THREE.InstancedMesh)).slice(0, 32)) {
      this.#addHull(body, new THREE.BufferAttribute(hull(mesh), 3).applyMatrix4(mesh.matrixWorld).array as Float32Array);
    }
  }

  #addHull(body: RAPIER.RigidBody, points: Float32Array): void {
    const shape = RAPIER.ColliderDesc.convexHull(points);
    if (shape) this.#world.createCollider(shape.setFriction(0.8).setRestitution(0.1), body);
  }

  #launch(piece: Piece, parent: Thing): void {
    const spin = new THREE.Vector3().copy(parent.body.angvel());
    const velocity = spin.clone().cross(piece.position.clone().sub(parent.body.translation())).add(parent.body.linvel());
    // Pieces slide along the cut too, or the upper one would stay on the lower.
    const along = new THREE.Vector3(0, 0, 1).cross(piece.cut.push);
    velocity.addScaledVector(piece.cut.push, 0.7).addScaledVector(along, -1.1 * Math.max(piece.cut.push.y, 0));
    // A swipe's cut is edge-on to the eye, so each piece is turned a little to show its face.
    spin.addScaledVector(along, 2.4);
    const motion = RAPIER.RigidBodyDesc.dynamic().setLinvel(velocity.x, velocity.y + 1.4, velocity.z).setAngvel(spin).setAngularDamping(2);
    const body = this.#world.createRigidBody(motion.setTranslation(...piece.position.toArray()).setRotation(piece.quaternion));
    this.#addHull(body, hull(piece, 40).map((coordinate, at) => coordinate * piece.scale.getComponent(at % 3)));
    this.group.add(piece);
    this.things.push({ ...parent, object: piece, body, volume: Math.abs(piece.cut.mass.volume) });
  }

  remove(thing: Thing): void {
    this.things = this.things.filter((other) => other !== thing);
    this.#world.removeRigidBody(thing.body);
    thing.object.removeFromParent();
    if (thing.volume !== undefined) (thing.object as Piece).geometry.dispose();
  }

  /** Returns the new pieces, and the milliseconds that slicing took. */
  cut(swipe: Swipe): [Piece[], number] {
    const begun = performance.now();
    const cuts = this.things.map((thing) => ({ thing, pieces: slice(thing.object, swipe, { capMaterial: thing.cap, bake: true }) }));
    const taken = performance.now() - begun;
    for (const { thing, pieces } of cuts.filter((cut) => cut.pieces.length > 0)) {
      pieces.forEach((piece) => this.#launch(piece, thing));
      this.remove(thing);
    }
    const bySize = this.things.filter((thing) => thing.volume !== undefined).sort((a, b) => b.volume! - a.volume!);
    bySize.slice(MOST_PIECES).forEach((thing) => this.remove(thing));
    return [cuts.flatMap((cut) => cut.pieces), taken];
  }

  /** Returns whether anything is moving. */
  advance(seconds: number): boolean {
    for (this.#lag = Math.min(this.#lag + seconds, 0.1); this.#lag >= STEP; this.#lag -= STEP) this.#world.step();
    const moving = this.things.filter(({ body }) => body.isDynamic() && !body.isSleeping());
    for (const thing of moving) {
      thing.object.position.copy(thing.body.translation());
      thing.object.quaternion.copy(thing.body.rotation());
      if (thing.object.position.y < -15) this.remove(thing);
    }
    return moving.length > 0;
  }
}
