// Many objects under one tree.
import { ALL_LAYERS, cameraNumbers, doubles, floats, optionNumbers, type SceneSettings } from './arguments.js';
import { Handle, made } from './handle.js';
import { Mesh } from './mesh.js';
import { checkNames, CUT_OPTIONS } from './options.js';
import { Reader } from './record.js';
import { type Choice, idList, Search } from './search.js';
import { PreparedShape, withShape } from './shapes.js';
import type { AnyShape, CutOptions, Findings, Mass, Place, Vec3, View } from './types.js';
import { RawScene } from './wasm/raw.js';

const REASONS = ['maxTimesCut', 'maxVertices', 'minVolume', 'unseen', 'maxPieces', 'maxTriangles', 'stale', 'memory'] as const;

/** Why an object was not cut, or a piece was dropped or retired: mostly the name of a limit. */
export type Reason = (typeof REASONS)[number];

/** What stops fragments from multiplying. */
export interface Limits {
  /** What has been cut this often, or has more vertices than this, is not cut. */
  maxTimesCut?: number;
  maxVertices?: number;
  /** A piece with less volume in the world is dropped. */
  minVolume?: number;
  /** The budget for pieces. Those with the least volume times importance are retired. */
  maxPieces?: number;
  maxTriangles?: number;
  /** What this camera cannot see is not cut, and is retired first. */
  visibleFrom?: View;
}

/** What an object's pieces inherit. */
export interface ObjectState {
  /** A bit for each layer that it is on: 1 by default. */
  layers: number;
  /** One that is not is never cut, and is retired first. */
  visible: boolean;
  /** Infinity keeps a piece for good. */
  importance: number;
  /** A whole number of your own. */
  tag: number;
}

export interface SceneObject extends ObjectState {
  /** It places the mesh as exported about its pivot. */
  transform: Float64Array;
  pivot: Vec3;
  isPiece: boolean;
  /** It is the body that was left when its limbs came off. */
  isStump: boolean;
}

export interface NewPiece extends Place {
  object: number;
  /** In the world. */
  mass: Mass;
  /** For a limb that came off, the joint that carried most of it. */
  joint: number | undefined;
}

/** What a cut did to a scene. */
export interface Changes {
  /** The objects that have left it, each with the pieces that took its place. */
  cuts: ({ object: number; pieces: NewPiece[] } & Findings)[];
  /** Objects that a limit left whole. */
  skipped: { object: number; reason: Reason }[];
  /** For each new piece that did not enter the scene, its parent. */
  dropped: { object: number; reason: Reason }[];
  /** Older pieces that the budget removed. */
  retired: { object: number; reason: Reason }[];
}

export interface SceneCutOptions extends CutOptions, SceneSettings, Choice {}

/** @internal */
export const LIMITS = ['maxTimesCut', 'maxVertices', 'minVolume', 'maxPieces', 'maxTriangles'] as const;
const OPTIONS = [...CUT_OPTIONS, 'layers', 'only', 'centerPivots', 'dropsLimbs'];

function readChanges(reader: Reader): Changes {
  const piece = (): NewPiece => ({ object: reader.next(), ...reader.place(), mass: reader.mass(), joint: reader.optional() });
  const cuts = reader.list(() => ({ object: reader.next(), pieces: reader.list(piece), ...reader.findings() }));
  const objects = () => reader.list(() => ({ object: reader.next(), reason: REASONS[reader.next()] }));
  return { cuts, skipped: objects(), dropped: objects(), retired: objects() };
}

/** Objects to pick and cut. Each has a number, which is an error to use once the object is removed or cut. */
export class Scene extends Handle<RawScene> {
  constructor(limits?: Limits);
  /** @internal */
  constructor(limits: undefined, raw: RawScene);
  constructor(limits?: Limits, raw = made(() => new RawScene())) {
    super(raw, 'scene');
    if (limits) this.setLimits(limits);
  }

  /** Replaces all limits, from the next cut on. */
  setLimits(limits: Limits): void {
    checkNames(limits, [...LIMITS, 'visibleFrom']);
    const values = LIMITS.map((name) => {
      if (!((limits[name] ?? 0) >= 0)) throw new RangeError(`${name} must be 0 or more`);
      return limits[name] ?? -1;
    });
    this.raw.set_limits(new Float64Array(values), limits.visibleFrom ? cameraNumbers(limits.visibleFrom, [2, 2]) : new Float64Array());
  }

  /** Adds an object that shares a mesh, which you may then dispose of. Returns its number. The budget counts one that `isPiece`. */
  insert(mesh: Mesh, matrix: ArrayLike<number> = [], { isPiece = false } = {}): number {
    return this.raw.insert(mesh.raw, doubles(matrix, 'matrix'), isPiece);
  }

  remove(object: number): void {
    this.raw.remove(object);
  }

  has(object: number): boolean {
    return this.raw.has(object);
  }

  get objects(): number[] {
    return Array.from(this.raw.ids());
  }

  get(object: number): SceneObject {
    const reader = new Reader(this.raw.describe(object));
    const placement = { transform: reader.take(16), pivot: reader.vector(), isPiece: reader.next() > 0, isStump: reader.next() > 0 };
    return { ...placement, layers: reader.next(), visible: reader.next() > 0, importance: reader.next(), tag: reader.next() };
  }

  /** A new owner of an object's mesh, as posed. */
  meshOf(object: number): Mesh {
    return new Mesh(this.raw.mesh(object));
  }

  set(object: number, state: Partial<ObjectState>): void {
    checkNames(state, ['layers', 'visible', 'importance', 'tag']);
    const old = this.get(object);
    const { layers = old.layers, visible = old.visible, importance = old.importance, tag = old.tag } = state;
    this.raw.set_state(object, layers, visible, importance, tag);
  }

  /** Moves an object. The matrix places its pivot. */
  setTransform(object: number, matrix: ArrayLike<number>): void {
    this.raw.set_transform(object, doubles(matrix, 'matrix'));
  }

  /** As `Mesh.posed`. */
  setPose(object: number, joints: ArrayLike<number>, morphWeights: ArrayLike<number> = []): void {
    this.raw.set_pose(object, doubles(joints, 'joints'), floats(morphWeights, 'morphWeights'));
  }

  setMesh(object: number, mesh: Mesh): void {
    this.raw.set_mesh(object, mesh.raw);
  }

  /** Rays and other questions, about all objects or some. It holds no memory. */
  search(choice: Choice = {}): Search {
    checkNames(choice, ['layers', 'only']);
    return new Search(this, choice);
  }

  /** Replaces each object that the shape cuts with its pieces, and applies the limits. */
  cut(shape: AnyShape, options: SceneCutOptions = {}): Changes {
    checkNames(options, OPTIONS);
    const { raw } = this;
    return readChanges(new Reader(withShape(shape, (tool) => raw.cut(tool, optionNumbers(options), idList(options)))));
  }

  /** @internal The shape with any cells drawn, and the objects that it may cut. */
  aim(shape: AnyShape, choice: Choice): [PreparedShape, number[]] {
    const [layers, only] = [choice.layers ?? ALL_LAYERS, idList(choice)];
    const drawn = withShape(shape, (tool) => this.raw.draw(tool, layers, only));
    return [new PreparedShape(drawn), Array.from(this.raw.reached(drawn, layers, only))];
  }
}
