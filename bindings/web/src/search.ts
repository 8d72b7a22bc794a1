// Questions about a scene's meshes as they are drawn.
import { ALL_LAYERS, cameraNumbers, doubles, faceNumber, points } from './arguments.js';
import { lending } from './handle.js';
import { Reader } from './record.js';
import type { Scene } from './scene.js';
import type { ExportedArrays, Hit, PickOptions, Vec3, Viewport } from './types.js';
import { RawChoice, type RawScene } from './wasm/raw.js';

type Vector = ArrayLike<number>;

/** Which objects a call is about. */
export interface Choice {
  /** Those on any of these layers. */
  layers?: number;
  /** Those among these. */
  only?: Iterable<number>;
}

/** In the world. For anything but a ray, `t` is a distance. */
export interface SceneHit extends Hit {
  object: number;
  /** Of a model. */
  part: number;
}

/** A ball, or with `to` a capsule. */
export interface Capsule<Point = Vector> {
  center: Point;
  to?: Point;
  radius: number;
}

/** A capsule, or a box that a matrix may then place. */
export type Volume = Capsule | { min: Vector; max: Vector; matrix?: ArrayLike<number> };

export interface Touch {
  /** Its `t` is the distance that was gone. */
  hit: SceneHit;
  /** From the point that is touched to the capsule's axis. */
  normal: Vec3;
  /** How deep a capsule starts in the surface. */
  depth: number;
}

/** A box about `center` that throws a picture along `direction`. Its size is a width, a height and a depth. */
export interface DecalBox<Point = Vector> {
  center: Point;
  direction: Point;
  up?: Point;
  size: Point;
  /** Faces that turn farther away than this many radians get nothing. */
  widestAngle?: number;
}

export interface Decal {
  object: number;
  /** As the object's mesh would export them: in its own space, at rest and with its skin. */
  arrays: ExportedArrays;
  /** Where each vertex is in the picture, with v = 0 at its top. */
  uvs: Float32Array;
}

/** @internal */
export const idList = ({ only }: Choice): Float64Array | undefined => only && Float64Array.from(only);

const capsuleNumbers = ({ center, to = center, radius }: Capsule): Float64Array => Float64Array.of(...points(center, to), radius);

function volumeNumbers(volume: Volume): Float64Array {
  return 'min' in volume ? Float64Array.of(...points(volume.min, volume.max), ...doubles(volume.matrix ?? [], 'matrix')) : capsuleNumbers(volume);
}

function readHit(reader: Reader): SceneHit {
  const found = { object: reader.next(), t: reader.next(), part: reader.next(), submesh: reader.next(), triangle: reader.next() };
  return { ...found, barycentric: reader.pair(), point: reader.vector(), normal: reader.vector(), faceNormal: reader.vector(), uv: reader.pair() };
}

export class Search {
  readonly #scene: Scene;
  readonly #layers: number;
  readonly #only: Float64Array | undefined;

  /** @internal */
  constructor(scene: Scene, choice: Choice) {
    [this.#scene, this.#layers, this.#only] = [scene, choice.layers ?? ALL_LAYERS, idList(choice)];
  }

  #ask<Answer>(question: (scene: RawScene, choice: RawChoice) => Answer): Answer {
    return lending(new RawChoice(this.#layers, this.#only), (choice) => question(this.#scene.raw, choice));
  }

  #hits(question: (scene: RawScene, choice: RawChoice) => Float64Array): SceneHit[] {
    const reader = new Reader(this.#ask(question));
    return reader.list(() => readHit(reader));
  }

  #cast(origin: Vector, direction: Vector, options: PickOptions, wantsAll: boolean): SceneHit[] {
    const { near = 0, far = Infinity, radius = 0 } = options;
    const ray = Float64Array.of(...points(origin, direction), near, far, radius, faceNumber(options));
    return this.#hits((scene, choice) => scene.pick(choice, ray, wantsAll));
  }

  /** A ray's nearest hit. */
  pick(origin: Vector, direction: Vector, options: PickOptions = {}): SceneHit | undefined {
    return this.#cast(origin, direction, options, false)[0];
  }

  /** Every hit, nearest first. */
  pickAll(origin: Vector, direction: Vector, options: PickOptions = {}): SceneHit[] {
    return this.#cast(origin, direction, options, true);
  }

  /** The nearest point of any surface. */
  nearest(point: Vector, within = Infinity): SceneHit | undefined {
    return this.#hits((scene, choice) => scene.nearest(choice, points(point), within))[0];
  }

  /** By winding number, so open and overlapping art has an answer. */
  isInside(point: Vector): boolean {
    return this.#ask((scene, choice) => scene.is_inside(choice, points(point)));
  }

  /** Negative inside. */
  signedDistance(point: Vector): number {
    return this.#ask((scene, choice) => scene.signed_distance(choice, points(point)));
  }

  /** Where a ball or a capsule that goes along a line first touches. */
  sweep(capsule: Capsule, direction: Vector, distance = Infinity): Touch | undefined {
    const reader = new Reader(this.#ask((scene, choice) => scene.sweep(choice, capsuleNumbers(capsule), points(direction), distance)));
    return reader.list(() => ({ hit: readHit(reader), normal: reader.vector(), depth: reader.next() }))[0];
  }

  /** A hit for each triangle that overlaps a volume. */
  overlapping(volume: Volume): SceneHit[] {
    return this.#hits((scene, choice) => scene.overlapping(choice, volumeNumbers(volume)));
  }

  objectsOverlapping(volume: Volume): number[] {
    return Array.from(this.#ask((scene, choice) => scene.objects_overlapping(choice, volumeNumbers(volume))));
  }

  /** The others whose surfaces cross or touch an object's. */
  objectsTouching(object: number): number[] {
    return Array.from(this.#ask((scene, choice) => scene.objects_touching(choice, object)));
  }

  /** A hit for each triangle that is drawn within a loop of pixels, or within the box between two. */
  select(camera: Viewport, pixels: ArrayLike<number>[], { visibleOnly = false } = {}): SceneHit[] {
    return this.#hits((scene, choice) => scene.select(choice, cameraNumbers(camera, camera.size, pixels), visibleOnly));
  }

  /** For each object that a decal box draws on, the triangles under it. */
  decals({ center, direction, up = [0, 1, 0], size, widestAngle }: DecalBox): Decal[] {
    if (!((widestAngle ?? 0) >= 0)) throw new RangeError('widestAngle must be 0 or more');
    return lending(this.#ask((scene, choice) => scene.decals(choice, points(center, direction, up, size), widestAngle ?? -1)), (decals) => {
      const reader = new Reader(decals.describe());
      return reader.list(() => ({ object: reader.next(), arrays: reader.arrays(), uvs: reader.floats() }));
    });
  }
}
