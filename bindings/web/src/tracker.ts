// From a finger or a sword that is seen in each frame, to one cut for each swing.
import { cameraNumbers, points } from './arguments.js';
import { Handle, made } from './handle.js';
import { checkNames } from './options.js';
import type { Scene } from './scene.js';
import { PreparedShape } from './shapes.js';
import type { Viewport } from './types.js';
import { RawTracker } from './wasm/raw.js';

export interface TrackerOptions {
  /** Slower motion cuts nothing: world units a second for a sword, and pixels for a finger. 0 by default. */
  minSpeed?: number;
  /** Gives the stroke that was really drawn, and not the flat blade that fits it. */
  curved?: boolean;
  /** The width of a curved stroke, in the world. */
  kerf?: number;
}

/** A cut that a swing has earned: `scene.cut(shape, { only: [object] })`. */
export interface Strike {
  object: number;
  shape: PreparedShape;
}

/** Follows one sword or finger. An object is struck when the edge leaves its box, or the swing ends. */
export class Tracker extends Handle<RawTracker> {
  constructor(options: TrackerOptions = {}) {
    checkNames(options, ['minSpeed', 'curved', 'kerf']);
    super(made(() => new RawTracker(options.minSpeed ?? 0, options.curved ? (options.kerf ?? 0) : undefined)), 'tracker');
  }

  #strikes(objects: Float64Array): Strike[] {
    return Array.from(objects, (object, at) => ({ object, shape: new PreparedShape(this.raw.shape(at)) }));
  }

  /** The sword's edge is from `base` to `tip` in this frame, which took this many `seconds`. */
  sword(scene: Scene, base: ArrayLike<number>, tip: ArrayLike<number>, seconds: number): Strike[] {
    return this.#strikes(this.raw.sword(scene.raw, points(base, tip), seconds));
  }

  /** The finger is down on a pixel in this frame. A click strikes nothing. */
  finger(scene: Scene, camera: Viewport, pixel: ArrayLike<number>, seconds: number): Strike[] {
    return this.#strikes(this.raw.finger(scene.raw, cameraNumbers(camera, camera.size, [pixel]), seconds));
  }

  /** Ends the swing. */
  lift(scene: Scene): Strike[] {
    return this.#strikes(this.raw.lift(scene.raw));
  }
}
