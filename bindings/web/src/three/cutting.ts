// What a Slicer's cuts do to its objects, and what its listener hears of that.
import { type Camera, Matrix4, type Object3D } from 'three';
import type { Changes, Limits as CoreLimits, Reason } from '../scene.js';
import type { Strike } from '../tracker.js';
import type { Bond } from '../types.js';
import { Events } from './events.js';
import { type Heir, heirOf, installBody, type Newcomer, sceneOptions } from './heirs.js';
import { Member } from './member.js';
import type { SliceOptions } from './options.js';
import type { Piece } from './piece.js';
import type { Cut, Outcome } from './result.js';
import type { Roster } from './roster.js';
import { viewOf } from './shapes.js';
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

export interface Anchoring {
  /** After a shatter, the shards hold to one another, and those that this accepts hold the rest up. */
  anchor?(piece: Piece): boolean;
}

/** What takes a member's place in the wasm's scene, and what the budget took to make room. */
interface Succession {
  pieces: Newcomer[];
  bonds: Bond[];
  retired: Changes['retired'];
}

const volumeOf = (member: Member): number => Math.abs(member.piece!.cut.mass.volume);

/** Each method posts its events, so call it within `events.around`. */
export class Cutting {
  readonly events = new Events();
  readonly walls: Walls;

  constructor(private readonly roster: Roster, private readonly limits: Limits, private readonly listener: Listener) {
    this.walls = new Walls(roster);
    this.#setLimits(false);
  }

  /** What stands is outside the budget, and so is a shatter that makes it. */
  #setLimits(isUnbudgeted: boolean): void {
    const [{ visibleFrom, maxPieces, maxTriangles }, { held }] = [this.limits, this.walls];
    const raised = (limit: number | undefined, by: number) => (isUnbudgeted || limit === undefined ? undefined : limit + by);
    const heldTriangles = held.reduce((sum, { piece }) => sum + piece!.geometry.index!.count / 3, 0);
    const budget = { maxPieces: raised(maxPieces, held.length), maxTriangles: raised(maxTriangles, heldTriangles) };
    this.roster.scene.setLimits({ ...this.limits, ...budget, visibleFrom: visibleFrom && viewOf(visibleFrom) });
  }

  strike({ object: id, shape }: Strike, blow: SliceOptions & Anchoring): Outcome | undefined {
    const [{ scene }, member] = [this.roster, this.roster.byId.get(id)];
    if (!member || !this.roster.refresh(member, true)) return undefined;
    const [options, toWorld] = [{ ...member.source.options, ...blow, motion: member.inheritance }, new Matrix4().fromArray(scene.get(id).transform)];
    this.#setLimits(Boolean(options.anchor));
    const { cuts: [cut], retired, skipped, dropped } = scene.cut(shape, sceneOptions(scene, id, member.staging, options));
    const heirs = cut ? this.#succeed(member, { ...cut, retired }, options) : [];
    for (const { reason } of [...skipped, ...dropped]) this.events.post(() => this.listener.onLimit?.(member.object, reason));
    return cut && { ...cut, pieces: heirs.map((heir) => heir.piece), body: heirs.find((heir) => heir.isBody)?.piece, toWorld };
  }

  release(member: Member): Piece {
    const { scene } = this.roster;
    const posed = scene.meshOf(member.id);
    const [rigid, { transform }] = [posed.baked(), scene.get(member.id)];
    const piece: Newcomer = { object: scene.insert(rigid, transform, { isPiece: true }), sides: [], push: [0, 0, 0], joint: undefined };
    [posed, rigid].forEach((mesh) => mesh.dispose());
    return this.#succeed(member, { pieces: [piece], bonds: [], retired: [] }, { ...member.source.options, motion: member.inheritance })[0].piece;
  }

  remove(member: Member): void {
    this.roster.strikeOff(member);
    this.discard(member, 'removed');
    this.announceLoose(this.walls.replace(member, undefined));
  }

  /** Puts a member's pieces in its place. */
  #succeed(parent: Member, { pieces, bonds, retired }: Succession, options: SliceOptions & Anchoring): Heir[] {
    const { roster, walls } = this;
    const heirs = pieces.map((made) => heirOf(roster.scene, made, parent.staging, options));
    const body = heirs.find((heir) => heir.isBody)?.piece;
    roster.strikeOff(parent);
    if (body) installBody(body, parent.staging);
    else this.discard(parent, 'cut');
    for (const { object, reason } of retired) {
      const member = roster.byId.get(object)!;
      roster.strikeOff(member);
      this.discard(member, reason);
    }

    const members = heirs.map((heir, at) => this.#enrol(heir, pieces[at].object, parent, options));
    const largest = members.reduce<Member | undefined>((best, member) => (best && volumeOf(best) >= volumeOf(member) ? best : member), undefined);
    const loosened = walls.replace(parent, options.anchor ? undefined : largest);
    try {
      if (options.anchor) walls.raise(members, bonds, members.map((member) => options.anchor!(member.piece!)));
    } finally {
      members.filter((member) => member.isLoose).forEach((member) => this.announce(member));
      this.announceLoose(loosened);
    }
    return heirs;
  }

  #enrol({ piece, staging, isBody }: Heir, id: number, parent: Member, { density = 1 }: SliceOptions): Member {
    if (!isBody) this.roster.holder.attach(piece);
    const member = this.roster.enrol(Object.assign(new Member(id, staging, parent.source, piece), { density }));
    member.inherit(isBody ? parent.motion : piece.cut.body);
    this.roster.scene.set(id, { importance: parent.source.options.importance ?? 1 });
    return member;
  }

  announce(member: Member): void {
    const isHeld = this.walls.holds(member);
    this.events.post(() => this.listener.onPiece?.(member.piece!, isHeld));
  }

  announceLoose(groups: Member[][]): Piece[][] {
    const pieces = groups.map((group) => group.map((member) => member.piece!));
    pieces.forEach((group) => this.events.post(() => this.listener.onLoose?.(group)));
    return pieces;
  }

  discard({ object, piece }: Member, reason: 'cut' | 'removed' | Reason): void {
    object.removeFromParent();
    this.events.post(() => this.listener.onRemove?.(object, reason));
    this.events.post(() => piece?.geometry.dispose());
  }
}
