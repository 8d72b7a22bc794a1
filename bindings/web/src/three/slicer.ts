// One object that runs a game's cutting.
import { type Camera, type Layers, Matrix4, type Object3D, Vector3, type Vector2Like, type Vector3Like } from 'three';
import { checkNames } from '../options.js';
import { type Changes, LIMITS, type Limits as CoreLimits, type Reason } from '../scene.js';
import type { PreparedShape } from '../shapes.js';
import { type Strike, Tracker, type TrackerOptions } from '../tracker.js';
import type { Bond } from '../types.js';
import { type Heir, heirOf, type Newcomer, installBody, sceneOptions } from './heirs.js';
import { SLICE_OPTIONS, type SliceOptions } from './options.js';
import type { Piece } from './piece.js';
import { followPointer } from './pointer.js';
import { type Cut, type Outcome, toCut } from './result.js';
import { Member, type ObjectOptions, Roster } from './roster.js';
import { openGame, resumeGame, saveGame } from './saves.js';
import { Search, type Size } from './search.js';
import { cameraOf, pair, type Shape, toCore, triple, viewOf } from './shapes.js';
import { Walls } from './walls.js';

export interface Limits extends Omit<CoreLimits, 'visibleFrom'> {
  /** What this camera cannot see is not cut, and is retired first. */
  visibleFrom?: Camera;
}

export interface Listener {
  /** A piece has been added to the scene. `isHeld` says that a structure holds it up. */
  onPiece?(piece: Piece, isHeld: boolean): void;
  /** An object has left the scene, and a piece's geometry is disposed of. */
  onRemove?(object: Object3D, reason: 'cut' | 'removed' | Reason): void;
  /** Held pieces have come loose, and are still bonded to one another. */
  onLoose?(pieces: Piece[]): void;
  /** A call or a swing has cut something. */
  onCut?(cut: Cut): void;
  /** A limit has left an object whole, or has dropped one of its new pieces. */
  onLimit?(object: Object3D, reason: Reason): void;
}

export interface SlicerOptions extends ObjectOptions, Limits, TrackerOptions, Listener {}

/** Which objects a call is about. By default it is all that are drawn. */
export interface Choice {
  only?: Object3D | Object3D[];
  layers?: Layers;
}

export interface BlowOptions extends Omit<ObjectOptions, 'insides' | 'clips' | 'importance'>, Choice {
  /** After a shatter, the shards hold to one another, and those that this accepts hold the rest up. */
  anchor?(piece: Piece): boolean;
}

/** What takes a member's place in the wasm's scene, and what the budget took to make room. */
interface Succession {
  pieces: Newcomer[];
  bonds: Bond[];
  retired: Changes['retired'];
}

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
  readonly #holder: Object3D;
  readonly #options: SlicerOptions;
  readonly #tracker: Tracker;
  readonly #roster: Roster;
  readonly #walls: Walls;
  readonly #stops = new Set<() => void>();
  /** The layers of the camera that a finger is on. */
  #fingerLayers: number | undefined;

  /** Pieces are added to `holder`, which is usually the scene. The options are the defaults of every object. */
  constructor(holder: Object3D, options: SlicerOptions = {}) {
    if (!holder?.isObject3D) throw new TypeError('a Slicer takes the scene that its pieces go to');
    checkNames(options, [...OBJECT_OPTIONS, ...OWN_OPTIONS]);
    const { minSpeed, curved, kerf } = options;
    [this.#holder, this.#options, this.#tracker, this.#roster] = [holder, options, new Tracker({ minSpeed, curved, kerf }), new Roster()];
    this.#walls = new Walls(this.#roster);
    this.limits = Object.fromEntries([...LIMITS, 'visibleFrom' as const].map((name) => [name, options[name]]));
    this.#mirror();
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
    if (this.has(object)) throw new Error(`"${object.name}" has been added already`);
    checkNames(options, OBJECT_OPTIONS);
    this.#roster.add(object, { ...this.#options, ...options });
    if (!object.parent) this.#holder.add(object);
    return this;
  }

  /** Takes an object or a piece out of the scene. One that it does not have is left alone. */
  remove(object: Object3D): void {
    const member = this.#roster.byObject.get(object);
    if (!member) return;
    this.#roster.strikeOff(member);
    const loosened = this.#walls.replace(member, undefined);
    this.#discard(member, 'removed');
    this.#announceLoose(loosened);
  }

  /** Call it whenever you have moved the objects on by this many seconds, so that pieces inherit their motion. */
  update(seconds: number): void {
    if (seconds > 0) this.#roster.byId.forEach((member) => member.measureMotion(seconds));
  }

  /** Cuts all that a shape reaches, now. */
  cut(shape: Shape, options: BlowOptions = {}): Cut {
    checkNames(options, BLOW_OPTIONS);
    this.#mirror();
    const layers = (options.layers ?? cameraOf(shape)?.layers)?.mask;
    const [aimed, reached] = this.#roster.scene.aim(toCore(shape), { layers, only: this.#roster.idsOf(options.only) });
    return this.#strike(reached.map((object) => ({ object, shape: aimed })), options, [aimed]);
  }

  /** A sword's edge is from `base` to `tip` in this frame, which took this many seconds. A swing cuts each object once. */
  sword(base: Vector3Like, tip: Vector3Like, seconds: number): Cut {
    this.#mirror();
    this.#fingerLayers = undefined;
    return this.#swing(this.#tracker.sword(this.#roster.scene, triple(base), triple(tip), seconds));
  }

  /** As `sword`, for a finger that is down on a pixel, counted from the top left. */
  finger(camera: Camera, pixel: Vector2Like, { width, height }: Size, seconds: number): Cut {
    this.#mirror();
    this.#fingerLayers = camera.layers.mask;
    return this.#swing(this.#tracker.finger(this.#roster.scene, { ...viewOf(camera), size: [width, height] }, pair(pixel), seconds));
  }

  /** Ends the swing, as when the finger lifts or the sword is put elsewhere. */
  lift(): Cut {
    this.#mirror();
    return this.#swing(this.#tracker.lift(this.#roster.scene));
  }

  /** Calls `finger` and `lift` for the pointer on a canvas. Returns a function that stops it. */
  listen(canvas: HTMLElement, camera: Camera): () => void {
    const stop = followPointer(canvas, (pixel, size, seconds) => this.finger(camera, pixel, size, seconds), () => this.lift());
    this.#stops.add(stop);
    return stop;
  }

  /** Makes all that is left of an object one loose, rigid piece, as when a character dies. No budget retires it. */
  release(object: Object3D): Piece {
    const [{ scene }, member] = [this.#roster, this.#roster.byObject.get(object)];
    if (!member) throw new Error(`"${object?.name}" is not in the Slicer`);
    this.#mirror();
    const posed = scene.meshOf(member.id);
    const [rigid, { matrix }] = [posed.baked(), scene.get(member.id)];
    const piece = { object: scene.insert(rigid, matrix), sides: [], push: triple(new Vector3()), joint: undefined };
    [posed, rigid].forEach((mesh) => mesh.dispose());
    return this.#succeed(member, { pieces: [piece], bonds: [], retired: [] }, { ...member.source.options, motion: member.inheritance })[0].piece;
  }

  /** Damages the bonds of held shards by `amount` at a point, and less to nothing at the radius. They break at 1. */
  damage(point: Vector3Like, radius: number, amount: number): Piece[][] {
    return this.#announceLoose(this.#walls.damage(point, radius, amount));
  }

  /** Rays and other questions about the objects as they are now. */
  search(choice: Choice = {}): Search {
    checkNames(choice, ['only', 'layers']);
    this.#mirror();
    return new Search(this.#roster, { layers: choice.layers?.mask, only: this.#roster.idsOf(choice.only) });
  }

  /** Every piece, body and bond. Materials are not in it. */
  save(): Uint8Array {
    this.#mirror();
    return saveGame(this.#roster, this.#walls);
  }

  /** Add the level's objects uncut, under the names that they had, and then call this. All else is removed. */
  restore(bytes: Uint8Array | ArrayBuffer): void {
    const opened = openGame(bytes, this.#roster);
    const earlier = [...this.#roster.byId.values()];
    this.#walls.clear();
    earlier.forEach((member) => this.#roster.strikeOff(member));
    const loose = resumeGame(opened, this.#roster, this.#walls);
    for (const member of loose) {
      this.#holder.attach(member.object);
      member.inherit(member.piece!.cut.body);
    }
    for (const member of earlier.filter(({ object }) => !this.has(object))) this.#discard(member, 'removed');
    for (const member of loose) this.#options.onPiece?.(member.piece!, this.#walls.holds(member));
  }

  /** Removes every loose piece and frees the wasm's memory. What was added stays in the scene. */
  dispose(): void {
    this.#stops.forEach((stop) => stop());
    this.#walls.clear();
    this.pieces.forEach((piece) => this.remove(piece));
    [...this.#roster.byId.values()].forEach((member) => this.#roster.strikeOff(member));
    [this.#roster.scene, this.#tracker].forEach((handle) => handle.dispose());
  }

  #mirror(): void {
    const { visibleFrom } = this.limits;
    this.#roster.scene.setLimits({ ...this.limits, visibleFrom: visibleFrom && viewOf(visibleFrom) });
    this.#roster.mirror();
  }

  #swing(strikes: Strike[]): Cut {
    const isSeen = ({ object }: Strike) => this.#roster.scene.get(object).layers & (this.#fingerLayers ?? -1);
    return this.#strike(strikes.filter(isSeen), {}, strikes.map((strike) => strike.shape));
  }

  #strike(strikes: Strike[], options: BlowOptions, spent: PreparedShape[]): Cut {
    let outcomes: Outcome[];
    try {
      outcomes = strikes.flatMap((strike) => this.#cutMember(strike, options) ?? []);
    } finally {
      spent.forEach((shape) => shape.dispose());
    }
    // The budget may have retired the pieces of one object for those of the next.
    const cut = toCut(outcomes.flatMap((outcome) => outcome.pieces).filter((piece) => this.has(piece)), outcomes);
    if (cut.isCut) this.#options.onCut?.(cut);
    return cut;
  }

  #cutMember({ object: id, shape }: Strike, blow: BlowOptions): Outcome | undefined {
    const [roster, member] = [this.#roster, this.#roster.byId.get(id)];
    if (!member) return undefined;
    roster.refresh(member);
    const options = { ...member.source.options, ...blow, motion: member.inheritance };
    const matrix = new Matrix4().fromArray(roster.scene.get(id).matrix);
    const { cuts: [cut], retired, skipped, dropped } = roster.scene.cut(shape, sceneOptions(roster.scene, id, member.staging, options));
    const heirs = cut ? this.#succeed(member, { ...cut, retired }, options) : [];
    for (const { reason } of [...skipped, ...dropped]) this.#options.onLimit?.(member.object, reason);
    return cut && { ...cut, pieces: heirs.map((heir) => heir.piece), body: heirs.find((heir) => heir.isBody)?.piece, toWorld: matrix };
  }

  /** Puts a member's pieces in its place, and only then tells the listener, which may call back. */
  #succeed(parent: Member, { pieces, bonds, retired }: Succession, options: SliceOptions & BlowOptions): Heir[] {
    const [roster, walls] = [this.#roster, this.#walls];
    const heirs = pieces.map((made) => heirOf(roster.scene, made, parent.staging, options));
    const body = heirs.find((heir) => heir.isBody)?.piece;
    if (body) installBody(body, parent.staging);
    const gone = retired.map(({ object, reason }) => ({ member: roster.byId.get(object)!, reason }));
    [parent, ...gone.map(({ member }) => member)].forEach((member) => roster.strikeOff(member));

    const members = heirs.map(({ piece, staging, isBody }, at) => {
      if (!isBody) this.#holder.attach(piece);
      const member = roster.enrol(new Member(pieces[at].object, staging, parent.source, piece));
      member.inherit(isBody ? parent.motion : piece.cut.body);
      roster.scene.set(member.id, { importance: parent.source.options.importance ?? 1 });
      return member;
    });
    const volume = (member: Member) => Math.abs(member.piece!.cut.mass.volume);
    const largest = members.reduce<Member | undefined>((best, member) => (best && volume(best) >= volume(member) ? best : member), undefined);
    const loosened = walls.replace(parent, options.anchor ? undefined : largest);
    if (options.anchor) walls.raise(members, bonds, (member) => options.anchor!(member.piece!));

    if (!body) this.#discard(parent, 'cut');
    gone.forEach(({ member, reason }) => this.#discard(member, reason));
    for (const member of members) if (member.isLoose && this.has(member.object)) this.#options.onPiece?.(member.piece!, walls.holds(member));
    this.#announceLoose(loosened);
    return heirs;
  }

  #discard({ object, piece }: Member, reason: 'cut' | 'removed' | Reason): void {
    object.removeFromParent();
    this.#options.onRemove?.(object, reason);
    piece?.geometry.dispose();
  }

  #announceLoose(groups: Member[][]): Piece[][] {
    const pieces = groups.map((group) => group.map((member) => member.piece!));
    for (const group of pieces) this.#options.onLoose?.(group.filter((piece) => this.has(piece)));
    return pieces;
  }
}
