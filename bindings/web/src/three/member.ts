// One object of a Slicer: what was added, or a piece.
import { Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import type { Scene } from '../scene.js';
import type { SliceOptions } from './options.js';
import type { Motion } from './physics.js';
import type { Piece } from './piece.js';
import { poseOf } from './pose.js';
import { type Staging, toWorld } from './subject.js';

/** How one object is cut, and its pieces after it. */
export interface ObjectOptions extends Omit<SliceOptions, 'whole' | 'motion'> {
  /** The budget retires the pieces with the least volume times this. 1 by default. */
  importance?: number;
}

/** What was added, which all its pieces remember. */
export interface Source {
  name: string;
  triangles: number;
  /** How many objects were added before it. */
  serial: number;
  options: ObjectOptions;
}

/** What a physics engine has thrown farther than this is gone. */
const FARTHEST = 1e15;

const [position, rotation, scale, turn] = [new Vector3(), new Quaternion(), new Vector3(), new Quaternion()];

export class Member {
  /** Of its origin. */
  readonly motion = { center: new Vector3(), linear: new Vector3(), angular: new Vector3() };
  readonly #rotation = new Quaternion();
  /** What the wasm was last told. */
  readonly #placed = new Matrix4();
  #layers = NaN;
  /** Until its first cut, what its model was made from. */
  parts: unknown[] = [];
  /** That of a piece's body. */
  density = 1;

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
    const { linear, angular } = this.motion;
    return { center: new Vector3().setFromMatrixPosition(this.object.matrixWorld), linear: linear.clone(), angular: angular.clone() };
  }

  /** Its velocities until they are measured. */
  inherit({ linear, angular }: Omit<Motion, 'center'>): void {
    this.motion.linear.copy(linear);
    this.motion.angular.copy(angular);
  }

  /** Takes its velocities from how it has moved since the last call. */
  measureMotion(seconds: number): void {
    const { center, linear, angular } = this.motion;
    this.object.updateWorldMatrix(true, false);
    this.object.matrixWorld.decompose(position, rotation, scale);
    if (!Number.isFinite(rotation.normalize().w + position.manhattanLength())) return;
    linear.subVectors(position, center).divideScalar(seconds);
    turn.copy(this.#rotation).normalize().invert().premultiply(rotation);
    const sine = angular.set(turn.x, turn.y, turn.z).length();
    angular.setLength(((turn.w < 0 ? -2 : 2) * Math.atan2(sine, Math.abs(turn.w))) / seconds);
    center.copy(position);
    this.#rotation.copy(rotation);
  }

  /** The scene has another object for it, which must be told everything. */
  reset(id: number): this {
    [this.id, this.#layers] = [id, NaN];
    this.#placed.elements[0] = NaN;
    return this;
  }

  /** False if a scale of zero hides it, or a number is not finite. three.js draws nothing then. */
  #place(scene: Scene): boolean {
    const { object, staging } = this;
    if (staging.rigging?.skeleton) object.updateMatrixWorld(true);
    const pose = staging.rigging && poseOf(staging.rigging);
    if (pose?.some((numbers) => !numbers.every(Number.isFinite))) return false;
    if (pose) scene.setPose(this.id, ...pose);
    if (this.#placed.equals(object.matrixWorld)) return true;
    const matrix = object.matrixWorld.elements.every((number) => Math.abs(number) < FARTHEST) && toWorld(staging);
    if (!matrix) return false;
    scene.setTransform(this.id, matrix.elements);
    this.#placed.copy(object.matrixWorld);
    return true;
  }

  /** Tells the scene where and in what pose it is. What is not drawn is on no layer, and gives false. */
  mirror(scene: Scene, isDrawn: boolean): boolean {
    this.object.updateWorldMatrix(true, false);
    const layers = this.#place(scene) && isDrawn ? this.staging.look.meshes[0].layers.mask : 0;
    if (layers !== this.#layers) scene.set(this.id, { layers: (this.#layers = layers), visible: layers !== 0 });
    return layers !== 0;
  }
}
