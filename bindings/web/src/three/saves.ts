// A Slicer's saved game: the wasm's scene and structures, with JSON that says what each object is in three.js.
import { Matrix4, Vector3 } from 'three';
import { restore, save } from '../save.js';
import type { Scene } from '../scene.js';
import type { Structure } from '../structure.js';
import type { Vec3 } from '../types.js';
import { type Heir, heirOf, installBody } from './heirs.js';
import { Member, type Source } from './member.js';
import type { Roster } from './roster.js';
import { triple } from './shapes.js';
import type { Staging } from './subject.js';
import type { Walls } from './walls.js';
import { skinOf } from './whole.js';

interface SavedObject {
  id: number;
  source: number;
  /** For what a cut made. */
  piece?: { name: string; density: number; velocity: Vec3; angularVelocity: Vec3 };
  /** For a body. Its mesh rests where its model did, which depends on the pose that that was built in. */
  inverseBinds?: number[][];
}

interface SavedGame {
  slicer: 1;
  sources: Omit<Source, 'options'>[];
  objects: SavedObject[];
  /** For each structure, the object that each shard is, or null. */
  walls: (number | null)[][];
}

export function saveGame({ scene, byId }: Roster, walls: Walls): Uint8Array {
  const numbers = new Map<Source, number>();
  const objects = [...byId.values()].map(({ id, source, piece, motion, staging, density }): SavedObject => ({
    id,
    source: numbers.get(source) ?? numbers.set(source, numbers.size).size - 1,
    piece: piece && { name: piece.name, density, velocity: triple(motion.linear), angularVelocity: triple(motion.angular) },
    inverseBinds: piece && staging.rigging?.skeleton?.boneInverses.slice(0, -1).map((matrix) => matrix.elements),
  }));
  const sources = [...numbers.keys()].map(({ name, triangles, serial }) => ({ name, triangles, serial }));
  const game: SavedGame = { slicer: 1, sources, objects, walls: [...walls.all].map((wall) => wall.shards.map((member) => member?.id ?? null)) };
  return save({ scene, structures: [...walls.all].map((wall) => wall.structure), extra: new TextEncoder().encode(JSON.stringify(game)) });
}

/** A saved game, with the uncut member that stands for each of its sources. */
export interface Opened {
  game: SavedGame;
  scene: Scene;
  structures: Structure[];
  originals: Member[];
}

function parse(extra: Uint8Array): SavedGame | undefined {
  try {
    const game = JSON.parse(new TextDecoder().decode(extra));
    return game.slicer === 1 ? game : undefined;
  } catch {
    return undefined;
  }
}

/** By name and size. Among equals it is the one that was added at the same turn, or else the next in order. */
function match(sources: SavedGame['sources'], uncut: Member[]): Member[] {
  const take = ({ name, triangles }: SavedGame['sources'][number], serial?: number): Member | undefined => {
    const at = uncut.findIndex(({ source }) => source.name === name && source.triangles === triangles && source.serial === (serial ?? source.serial));
    return at < 0 ? undefined : uncut.splice(at, 1)[0];
  };
  const found = new Map(sources.map((source) => [source, take(source, source.serial)]));
  for (const source of [...sources].sort((a, b) => a.serial - b.serial)) {
    if (!found.set(source, found.get(source) ?? take(source)).get(source)) {
      throw new Error(`the saved game needs an uncut object named "${source.name}", of ${source.triangles} triangles: add it first`);
    }
  }
  return sources.map((source) => found.get(source)!);
}

/** It changes nothing, so a game that does not fit leaves the one that is being played. */
export function openGame(bytes: Uint8Array | ArrayBuffer, roster: Roster): Opened {
  const { scene, structures, meshes, extra } = restore(bytes);
  meshes.forEach((mesh) => mesh.dispose());
  try {
    const [game, uncut] = [parse(extra), [...roster.byId.values()].filter((member) => !member.piece)];
    if (!game || !scene) throw new Error('the bytes were not saved by a Slicer');
    return { game, scene, structures, originals: match(game.sources, uncut) };
  } catch (error) {
    [scene, ...structures].forEach((handle) => handle?.dispose());
    throw error;
  }
}

function withInverseBinds(staging: Staging, inverseBinds: number[][]): Staging {
  const { frame, rigging } = staging;
  return { ...staging, rigging: skinOf(frame, rigging!.skeleton!.bones.slice(0, -1), inverseBinds.map((matrix) => new Matrix4().fromArray(matrix)), rigging!) };
}

/** It goes on with the motion that it had. */
function resumePiece(scene: Scene, { id, piece, inverseBinds }: SavedObject, original: Member): [Heir, Staging] {
  const [parent, mesh] = [inverseBinds ? withInverseBinds(original.staging, inverseBinds) : original.staging, scene.meshOf(id)];
  const [center, linear, angular] = [mesh.mass(scene.get(id).transform).center, piece!.velocity, piece!.angularVelocity].map((numbers) => new Vector3(...numbers));
  mesh.dispose();
  const options = { ...original.source.options, bake: false, density: piece!.density, motion: { center, linear, angular } };
  const heir = heirOf(scene, { object: id, joint: undefined, sides: [], push: [0, 0, 0] }, parent, options);
  heir.piece.name = piece!.name;
  return [heir, parent];
}

/** Fills an empty roster and walls. Returns the loose pieces, which have no parent yet. */
export function resumeGame({ game, scene, structures, originals }: Opened, roster: Roster, walls: Walls): Member[] {
  roster.scene.dispose();
  roster.scene = scene;
  const bodies: [Heir, Staging][] = [];
  for (const saved of game.objects) {
    const original = originals[saved.source];
    const [heir, parent] = saved.piece ? resumePiece(scene, saved, original) : [];
    if (heir?.isBody) bodies.push([heir, parent!]);
    roster.enrol(heir ? Object.assign(new Member(saved.id, heir.staging, original.source, heir.piece), { density: saved.piece!.density }) : Object.assign(original, { id: saved.id }));
  }
  // A body hides the meshes that the other pieces take their layers from, so it comes last.
  bodies.forEach(([heir, parent]) => installBody(heir.piece, parent));
  roster.byId.forEach((member) => member.isLoose || member.reset(member.id));
  structures.forEach((structure, at) => walls.adopt({ structure, shards: game.walls[at].map((id) => roster.byId.get(id ?? -1)) }));
  return [...roster.byId.values()].filter((member) => member.isLoose);
}
