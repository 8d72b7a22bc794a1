// One object that runs a game's cutting.
import type { Camera, Layers, Object3D, Vector2Like, Vector3Like } from 'three';
import { checkNames } from '../options.js';
import { LIMITS } from '../scene.js';
import type { PreparedShape } from '../shapes.js';
import { type Strike, Tracker, type TrackerOptions } from '../tracker.js';
import { type Anchoring, Cutting, type Limits, type Listener } from './cutting.js';
import type { ObjectOptions } from './member.js';
import { checkOptions, SLICE_OPTIONS } from './options.js';
import type { Piece } from './piece.js';
import { followPointer } from './pointer.js';
import { type Cut, toCut } from './result.js';
import { Roster } from './roster.js';
import { openGame, resumeGame, saveGame } from './saves.js';
import { Search, type Size } from './search.js';
import { cameraOf, pair, type Shape, toCore, triple, viewOf } from './shapes.js';

export interface SlicerOptions extends ObjectOptions, Limits, TrackerOptions, Listener {}

/** Which objects a call is about. By default it is all that are drawn. */
export interface Choice {
  only?: Object3D | Object3D[];
  layers?: Layers;
}

export interface BlowOptions extends Omit<ObjectOptions, 'insides' | 'clips' | 'importance'>, Choice, Anchoring {}

const OBJECT_OPTIONS = [...SLICE_OPTIONS.filter((name) => name !== 'whole' && name !== 'motion'), 'importance'];
const BLOW_OPTIONS = [...OBJECT_OPTIONS.filter((name) => !['insides', 'clips', 'importance'].includes(name)), 'only', 'anchor'];
const OWN_OPTIONS = [...LIMITS, 'visibleFrom', 'minSpeed', 'curved', 'kerf', 'onPiece', 'onRemove', 'onLoose', 'onCut', 'onLimit'];

/**
 * Cuts objects whole, puts their pieces in their place, applies the limits, and disposes of the pieces that go.
 * A character stays in the scene, and loses what comes off.
 */
export class Slicer {
  /** They may be changed at any time. */
  readonly limits: Limits;
  readonly #options: SlicerOptions;
  readonly #tracker: Tracker;
  readonly #roster: Roster;
  readonly #cutting: Cutting;
  readonly #stops = new Set<() => void>();
  /** The layers of the camera that a finger is on. */
  #fingerLayers: number | undefined;

  /** Pieces are added to `holder`, which is usually the scene. The options are the defaults of every object. */
  constructor(holder: Object3D, options: SlicerOptions = {}) {
    if (!holder?.isObject3D) throw new TypeError('a Slicer takes the scene that its pieces go to');
    checkOptions(options, [...OBJECT_OPTIONS, ...OWN_OPTIONS]);
    const { minSpeed, curved, kerf } = options;
    [this.#options, this.#tracker, this.#roster] = [options, new Tracker({ minSpeed, curved, kerf }), new Roster(holder)];
    this.limits = Object.fromEntries([...LIMITS, 'visibleFrom' as const].map((name) => [name, options[name]]));
    this.#cutting = new Cutting(this.#roster, this.limits, options);
  }

  /** What was added and is still there, and the loose pieces. */
  get objects(): Object3D[] {
    return [...this.#roster.byObject.keys()];
  }

  get pieces(): Piece[] {
    return [...this.#roster.byId.values()].flatMap((member) => (member.isLoose ? member.piece! : []));
  }

  has(object: Object3D): boolean {
    return this.#roster.byObject.has(object);
  }

  /** Makes an object cuttable, and adds it to the scene if it has no parent. Copies of a model share one tree. */
  add(object: Object3D, options: ObjectOptions = {}): this {
    if (!object?.isObject3D) throw new TypeError('add takes one Object3D');
    checkOptions(options, OBJECT_OPTIONS);
    this.#roster.add(object, { ...this.#options, ...options });
    return this;
  }

  /** Takes an object or a piece out of the scene. One that it does not have is left alone. */
  remove(object: Object3D): void {
    const member = this.#roster.byObject.get(object);
    if (member) this.#cutting.events.around(() => this.#cutting.remove(member));
  }

  /** Call it whenever you have moved the objects on by this many seconds, so that pieces inherit their motion. */
  update(seconds: number): void {
    if (seconds > 0) this.#roster.byId.forEach((member) => member.measureMotion(seconds));
  }

  /** Cuts all that a shape reaches, now. */
  cut(shape: Shape, options: BlowOptions = {}): Cut {
    checkOptions(options, BLOW_OPTIONS);
    this.#roster.mirror();
    const layers = (options.layers ?? cameraOf(shape)?.layers)?.mask;
    const [aimed, reached] = this.#roster.scene.aim(toCore(shape), { layers, only: this.#roster.idsOf(options.only) });
    return this.#strike(reached.map((object) => ({ object, shape: aimed })), options, [aimed]);
  }

  /** A sword's edge is from `base` to `tip` in this frame, which took this many seconds. A swing cuts each object once. */
  sword(base: Vector3Like, tip: Vector3Like, seconds: number): Cut {
    this.#roster.mirror();
    this.#fingerLayers = undefined;
    return this.#swing(this.#tracker.sword(this.#roster.scene, triple(base), triple(tip), seconds));
  }

  /** As `sword`, for a finger that is down on a pixel, counted from the top left. */
  finger(camera: Camera, pixel: Vector2Like, { width, height }: Size, seconds: number): Cut {
    this.#roster.mirror();
    this.#fingerLayers = camera.layers.mask;
    return this.#swing(this.#tracker.finger(this.#roster.scene, { ...viewOf(camera), size: [width, height] }, pair(pixel), seconds));
  }

  /** Ends the swing, as when the finger lifts or the sword is put elsewhere. */
  lift(): Cut {
    this.#roster.mirror();
    return this.#swing(this.#tracker.lift(this.#roster.scene));
  }

  /** Calls `finger` and `lift` for the pointer on a canvas. Returns a function that stops it. */
  listen(canvas: HTMLElement, camera: Camera): () => void {
    const stop = followPointer(canvas, (pixel, size, seconds) => this.finger(camera, pixel, size, seconds), () => this.lift());
    this.#stops.add(stop);
    return stop;
  }

  /** Makes all that is left of an object one loose, rigid piece, as when a character dies. */
  release(object: Object3D): Piece {
    const member = this.#roster.byObject.get(object);
    if (!member) throw new Error(`"${object?.name}" is not in the Slicer`);
    this.#roster.mirror();
    return this.#cutting.events.around(() => this.#cutting.release(member));
  }

  /** Damages the bonds of held shards by `amount` at a point, and less to nothing at the radius. They break at 1. */
  damage(point: Vector3Like, radius: number, amount: number): Piece[][] {
    const cutting = this.#cutting;
    return cutting.events.around(() => cutting.announceLoose(cutting.walls.damage(point, radius, amount)));
  }

  /** Rays and other questions about the objects as they are now. */
  search(choice: Choice = {}): Search {
    checkNames(choice, ['only', 'layers']);
    this.#roster.mirror();
    return new Search(this.#roster, { layers: choice.layers?.mask, only: this.#roster.idsOf(choice.only) });
  }

  /** Every piece, body and bond. Materials are not in it. */
  save(): Uint8Array {
    this.#roster.mirror();
    return saveGame(this.#roster, this.#cutting.walls);
  }

  /** Add the level's objects uncut, under the names that they had, and then call this. All else is removed. */
  restore(bytes: Uint8Array | ArrayBuffer): void {
    const [roster, cutting] = [this.#roster, this.#cutting];
    roster.mirror();
    const [opened, earlier] = [openGame(bytes, roster), [...roster.byId.values()]];
    cutting.events.around(() => {
      cutting.walls.clear();
      earlier.forEach((member) => roster.strikeOff(member));
      const loose = resumeGame(opened, roster, cutting.walls);
      for (const member of earlier) if (!this.has(member.object)) cutting.discard(member, 'removed');
      for (const member of loose) {
        roster.holder.attach(member.object);
        member.inherit(member.piece!.cut.body);
        cutting.announce(member);
      }
    });
  }

  /** Removes every loose piece and frees the wasm's memory. What was added stays in the scene. */
  dispose(): void {
    this.#stops.forEach((stop) => stop());
    this.#cutting.walls.clear();
    this.pieces.forEach((piece) => this.remove(piece));
    [...this.#roster.byId.values()].forEach((member) => this.#roster.strikeOff(member));
    [this.#roster.scene, this.#tracker].forEach((handle) => handle.dispose());
  }

  #swing(strikes: Strike[]): Cut {
    const isSeen = ({ object }: Strike) => this.#roster.scene.get(object).layers & (this.#fingerLayers ?? -1);
    return this.#strike(strikes.filter(isSeen), {}, strikes.map((strike) => strike.shape));
  }

  #strike(strikes: Strike[], options: BlowOptions, spent: PreparedShape[]): Cut {
    const cutting = this.#cutting;
    return cutting.events.around(() => {
      cutting.events.post(() => spent.forEach((shape) => shape.dispose()));
      const outcomes = strikes.flatMap((strike) => cutting.strike(strike, options) ?? []);
      // The budget may have retired the pieces of one object for those of the next.
      const cut = toCut(outcomes.flatMap((outcome) => outcome.pieces).filter((piece) => this.has(piece)), outcomes);
      if (cut.isCut) cutting.events.post(() => this.#options.onCut?.(cut));
      return cut;
    });
  }
}
