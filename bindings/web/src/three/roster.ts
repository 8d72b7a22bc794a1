// The objects of a Slicer, and the wasm's scene that mirrors them.
import { Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import { Scene } from '../scene.js';
import type { SliceOptions } from './options.js';
import type { Motion } from './physics.js';
import type { Piece } from './piece.js';
import { poseOf } from './pose.js';
import { type Staging, toWorld } from './subject.js';
import { meshesOfWhole, subjectOfWhole } from './whole.js';

/** How one object is cut, and its pieces after it. */
export interface ObjectOptions extends Omit<SliceOptions, 'whole' | 'motion'> {
  /** The budget retires the pieces with the least volume times this. 1 by default. */
  importance?: number;
}

/** What was added, which all its pieces remember. */
export interface Source {
  name: string;
  triangles: number;
  options: ObjectOptions;
}

const [position, rotation, scale, turn] = [new Vector3(), new Quaternion(), new Vector3(), new Quaternion()];

function isShown(object: Object3D): boolean {
  let isVisible = object.visible && object.parent !== null;
  object.traverseAncestors((ancestor) => (isVisible &&= ancestor.visible));
  return isVisible;
}

export class Member {
  /** Of its origin. */
  readonly motion = { center: new Vector3(), velocity: new Vector3(), angularVelocity: new Vector3() };
  readonly #rotation = new Quaternion();
  /** What the wasm was last told. */
  readonly #placed = new Matrix4();
  #layers = NaN;

  /** `piece` is what a cut made: the object itself, or the body in it. */
  constructor(public id: number, public staging: Staging, readonly source: Source, public piece?: Piece) {
    this.object.updateWorldMatrix(true, false);
    this.#placed.copy(this.object.matrixWorld).decompose(this.motion.center, this.#rotation, scale);
  }

  get object(): Object3D {
    return this.staging.frame;
  }

  /** It is a piece, and no character's body. */
  get isLoose(): boolean {
    return this.piece === this.object;
  }

  /** A copy of its motion, with the centre where it is now. */
  get inheritance(): Motion {
    const { velocity, angularVelocity } = this.motion;
    return { center: new Vector3().setFromMatrixPosition(this.object.matrixWorld), velocity: velocity.clone(), angularVelocity: angularVelocity.clone() };
  }

  /** Its velocities until they are measured. */
  inherit({ velocity, angularVelocity }: Omit<Motion, 'center'>): void {
    this.motion.velocity.copy(velocity);
    this.motion.angularVelocity.copy(angularVelocity);
  }

  /** Takes its velocities from how it has moved since the last call. */
  measureMotion(seconds: number): void {
    const { center, velocity, angularVelocity } = this.motion;
    this.object.updateWorldMatrix(true, false);
    this.object.matrixWorld.decompose(position, rotation, scale);
    if (!Number.isFinite(rotation.normalize().w)) return;
    velocity.subVectors(position, center).divideScalar(seconds);
    turn.copy(this.#rotation).normalize().invert().premultiply(rotation);
    const sine = angularVelocity.set(turn.x, turn.y, turn.z).length();
    angularVelocity.setLength(((turn.w < 0 ? -2 : 2) * Math.atan2(sine, Math.abs(turn.w))) / seconds);
    center.copy(position);
    this.#rotation.copy(rotation);
  }

  /** Tells the scene where and in what pose it is. What is not drawn is on no layer. */
  mirror(scene: Scene, isForced = false): void {
    const { object, staging } = this;
    object.updateWorldMatrix(true, false);
    if (staging.rigging?.skeleton) object.updateMatrixWorld(true);
    let layers = isShown(object) ? staging.look.meshes[0].layers.mask : 0;
    if (isForced || !this.#placed.equals(object.matrixWorld)) {
      const matrix = toWorld(staging);
      if (matrix) scene.setMatrix(this.id, matrix.elements);
      if (matrix) this.#placed.copy(object.matrixWorld);
      else layers = 0;
    }
    const pose = layers !== 0 && staging.rigging && poseOf(staging.rigging);
    if (pose) scene.setPose(this.id, ...pose);
    if (isForced || layers !== this.#layers) scene.set(this.id, { layers: (this.#layers = layers), visible: layers !== 0 });
  }
}

export class Roster {
  scene = new Scene();
  readonly byId = new Map<number, Member>();
  readonly byObject = new Map<Object3D, Member>();

  enrol(member: Member): Member {
    this.byId.set(member.id, member);
    this.byObject.set(member.object, member);
    return member;
  }

  strikeOff(member: Member): void {
    this.byId.delete(member.id);
    this.byObject.delete(member.object);
    if (this.scene.has(member.id)) this.scene.remove(member.id);
  }

  add(object: Object3D, options: ObjectOptions): Member {
    const subject = subjectOfWhole(object, meshesOfWhole(object, options.layers), options);
    if (!subject) throw new Error(`"${object.name}" draws no triangles`);
    const { mesh, ...staging } = subject;
    try {
      const id = this.scene.insert(mesh, toWorld(staging)?.elements);
      this.scene.set(id, { importance: options.importance ?? 1 });
      return this.enrol(new Member(id, staging, { name: object.name, triangles: mesh.triangleCount, options }));
    } finally {
      mesh.dispose();
    }
  }

  /** Before its first cut an object may have gained, lost or moved parts. */
  refresh(member: Member): void {
    const { object, source: { options } } = member;
    const subject = member.piece ? undefined : subjectOfWhole(object, meshesOfWhole(object, options.layers), options);
    if (!subject) return;
    const { mesh, ...staging } = subject;
    this.scene.setMesh(member.id, mesh);
    [member.staging, member.source.triangles] = [staging, mesh.triangleCount];
    mesh.dispose();
  }

  mirror(): void {
    this.byId.forEach((member) => member.mirror(this.scene));
  }

  /** The ids of those of the objects that it has. */
  idsOf(objects: Object3D | Object3D[] | undefined): number[] | undefined {
    return objects && [objects].flat().flatMap((object) => this.byObject.get(object)?.id ?? []);
  }
}
