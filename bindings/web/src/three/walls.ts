// The structures of a Slicer, by its members.
import type { Vector3Like } from 'three';
import { type ShardGroup, Structure } from '../structure.js';
import type { Bond } from '../types.js';
import type { Member } from './member.js';
import type { Roster } from './roster.js';
import { triple } from './shapes.js';

export interface Wall {
  structure: Structure;
  /** Nothing for one that has come loose. */
  shards: (Member | undefined)[];
}

/** Each method that can loosen shards returns their groups. */
export class Walls {
  readonly all = new Set<Wall>();
  readonly #places = new Map<Member, [wall: Wall, shard: number]>();

  constructor(private readonly roster: Roster) {}

  holds(member: Member): boolean {
    return this.#places.has(member);
  }

  get held(): Member[] {
    return [...this.#places.keys()];
  }

  adopt(wall: Wall): void {
    this.all.add(wall);
    wall.shards.forEach((member, shard) => member && this.#hold(member, wall, shard));
  }

  /** The budget must not retire what stands. */
  #hold(member: Member, wall: Wall, shard: number): void {
    wall.shards[shard] = member;
    this.#places.set(member, [wall, shard]);
    this.roster.scene.set(member.id, { importance: Infinity });
  }

  #loosen(wall: Wall, groups: ShardGroup[]): Member[][] {
    const loose = groups.map((group) => group.shards.map((shard) => wall.shards[shard]!));
    for (const member of loose.flat()) {
      wall.shards[this.#places.get(member)![1]] = undefined;
      this.#places.delete(member);
      if (this.roster.scene.has(member.id)) this.roster.scene.set(member.id, { importance: member.source.options.importance ?? 1 });
    }
    if (!wall.shards.some(Boolean) && this.all.delete(wall)) wall.structure.dispose();
    return loose;
  }

  /** What no anchor holds is loose from the start. */
  raise(shards: Member[], bonds: Bond[], anchors: boolean[]): void {
    const { scene } = this.roster;
    const placed = shards.map(({ id }) => ({ mesh: scene.meshOf(id), matrix: scene.get(id).transform }));
    const wall = { structure: Structure.from(placed, bonds), shards: [...shards] };
    placed.forEach(({ mesh }) => mesh.dispose());
    this.adopt(wall);
    anchors.forEach((isAnchor, shard) => isAnchor && wall.structure.anchor(shard));
    this.#loosen(wall, wall.structure.damage([0, 0, 0], 1, 0));
  }

  damage(point: Vector3Like, radius: number, amount: number): Member[][] {
    return [...this.all].flatMap((wall) => this.#loosen(wall, wall.structure.damage(triple(point), radius, amount)));
  }

  /** A member has gone. An heir takes its place and its bonds. */
  replace(member: Member, heir: Member | undefined): Member[][] {
    const [wall, shard] = this.#places.get(member) ?? [];
    if (!wall || shard === undefined) return [];
    this.#places.delete(member);
    wall.shards[shard] = undefined;
    if (heir) this.#hold(heir, wall, shard);
    return heir ? [] : this.#loosen(wall, wall.structure.remove(shard));
  }

  clear(): void {
    this.all.forEach((wall) => wall.structure.dispose());
    this.all.clear();
    this.#places.clear();
  }
}
