// How things fall.
import RAPIER from '@dimforge/rapier3d-compat';
import { hull, type Piece } from 'meshblade/three';
import * as THREE from 'three';
import { meshesOf } from './model.js';
import { TABLE_RADIUS } from './stage.js';

export const STEP = 1 / 60;

/** Pieces stay this near the table's middle, and nearer still on the camera's side, and so in view. */
const [FENCE_RADIUS, FENCE_AT_FRONT] = [3.7, 1.9];
/** Hulls overlap a little, so a pile would tremble for ever. It is damped after some seconds, and then put to sleep. */
const [DAMPED_AFTER, ASLEEP_AFTER] = [2.5, 5];
/** A far lighter body is squeezed out from under a heavy one. */
const LEAST_MASS = 0.02;

/** Collision groups: what a body is, and what it meets. A shard that is knocked loose would be wedged among the held ones. */
const [HELD, SOLID, GHOST] = [0x0002_ffff, 0x0001_ffff, 0x0004_0001];
const GHOST_SECONDS = 0.35;

export class Physics {
  readonly #world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  readonly #bodies = new Map<THREE.Object3D, RAPIER.RigidBody>();
  /** The seconds since anything was set going. */
  #calm = 0;
  /** The seconds for which each still passes through held shards and other ghosts. */
  readonly #ghosts = new Map<THREE.Object3D, number>();

  constructor() {
    this.#world.createCollider(RAPIER.ColliderDesc.cuboid(2 * TABLE_RADIUS, 5, 2 * TABLE_RADIUS).setTranslation(0, -5, 0).setFriction(0.9));
    for (let side = 0; side < 16; side++) {
      const turn = new THREE.Quaternion().setFromAxisAngle(THREE.Object3D.DEFAULT_UP, (side * Math.PI) / 8);
      const place = new THREE.Vector3(0, 0, (side === 0 ? FENCE_AT_FRONT : FENCE_RADIUS) + 2).applyQuaternion(turn);
      this.#world.createCollider(RAPIER.ColliderDesc.cuboid(TABLE_RADIUS, 40, 2).setTranslation(...place.toArray()).setRotation(turn).setFriction(0));
    }
  }

  #addHull(body: RAPIER.RigidBody, points: Float32Array): void {
    const shape = RAPIER.ColliderDesc.convexHull(points);
    if (shape) this.#world.createCollider(shape.setDensity(0).setFriction(0.8).setRestitution(0.05), body);
  }

  /** A model stands still until it is cut. */
  addModel(object: THREE.Object3D): void {
    const body = this.#world.createRigidBody(RAPIER.RigidBodyDesc.fixed());
    this.#bodies.set(object, body);
    for (const mesh of meshesOf(object).filter((part) => !(part instanceof THREE.InstancedMesh)).slice(0, 32)) {
      this.#addHull(body, new THREE.BufferAttribute(hull(mesh), 3).applyMatrix4(mesh.matrixWorld).array as Float32Array);
    }
  }

  addPiece(piece: Piece, isHeld: boolean): void {
    const { mass, center, moments, rotation, linear, angular, colliders } = piece.cut.body;
    const heavier = Math.max(1, LEAST_MASS / mass);
    const steadied = moments.clone().multiplyScalar(heavier).addScalar(0.002 * mass * heavier);
    const kind = isHeld ? RAPIER.RigidBodyDesc.fixed() : RAPIER.RigidBodyDesc.dynamic().setLinvel(...linear.toArray()).setAngvel(angular);
    const placed = kind.setTranslation(...piece.position.toArray()).setRotation(piece.quaternion).setSoftCcdPrediction(0.3);
    const body = this.#world.createRigidBody(placed.setAdditionalMassProperties(mass * heavier, center, steadied, rotation));
    colliders(mass > 0.05 && !isHeld ? 4 : 1).forEach((points) => this.#addHull(body, points));
    this.#bodies.set(piece, body);
    this.#setGroups(piece, isHeld ? HELD : SOLID);
    this.#stir();
  }

  #setGroups(object: THREE.Object3D, groups: number): void {
    const body = this.#bodies.get(object);
    for (let at = 0; body && at < body.numColliders(); at++) body.collider(at).setCollisionGroups(groups);
  }

  /** Lets a loose piece get clear of the wall. */
  unwedge(piece: Piece): void {
    if (!this.#bodies.get(piece)?.isDynamic()) return;
    this.#setGroups(piece, GHOST);
    this.#ghosts.set(piece, GHOST_SECONDS);
  }

  loosen(piece: Piece): void {
    this.#setGroups(piece, SOLID);
    this.#bodies.get(piece)?.setBodyType(RAPIER.RigidBodyType.Dynamic, true);
    this.#stir();
  }

  /** Adds to a loose piece's velocities. */
  nudge(piece: THREE.Object3D, velocity: THREE.Vector3, spin = new THREE.Vector3()): void {
    const body = this.#bodies.get(piece);
    if (!body?.isDynamic()) return;
    body.setLinvel(velocity.clone().add(body.linvel()), true);
    body.setAngvel(spin.clone().add(body.angvel()), true);
  }

  remove(object: THREE.Object3D): void {
    if (this.#bodies.has(object)) this.#world.removeRigidBody(this.#bodies.get(object)!);
    this.#bodies.delete(object);
    this.#stir();
  }

  #stir(): void {
    if (this.#calm > 0) this.#bodies.forEach((body) => body.wakeUp());
    this.#calm = 0;
  }

  /** Returns whether anything is moving. */
  step(): boolean {
    const moving = [...this.#bodies].filter(([, body]) => body.isDynamic() && !body.isSleeping());
    this.#calm += STEP;
    if (moving.length === 0 || this.#calm > ASLEEP_AFTER) return false;
    for (const [piece, seconds] of this.#ghosts) {
      if (seconds > 0) this.#ghosts.set(piece, seconds - STEP);
      else if (this.#ghosts.delete(piece)) this.#setGroups(piece, SOLID);
    }
    const damping = 8 * Math.max(this.#calm - DAMPED_AFTER, 0);
    moving.forEach(([, body]) => (body.setLinearDamping(0.1 + damping), body.setAngularDamping(2 + damping)));
    this.#world.step();
    for (const [object, body] of moving) {
      object.position.copy(body.translation());
      object.quaternion.copy(body.rotation());
    }
    return true;
  }
}
