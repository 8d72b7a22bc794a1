// All the meshes below an object as one model, with one skeleton.
import { type AnimationClip, AttachedBindMode, type Bone, type Layers, Matrix4, type Mesh as ThreeMesh, type Object3D, PropertyBinding, Skeleton, type SkinnedMesh } from 'three';
import { buildModel, type Model, type Rig } from '../model.js';
import { isPieceGeometry, JointCache } from './cache.js';
import { morphCount } from './channels.js';
import { canFollow, drawnMeshes } from './drawn.js';
import { gather, type Naming } from './gather.js';
import type { Insides } from './look.js';
import type { Rigging } from './pose.js';
import { blaming, type Solid, solidsOf } from './solids.js';
import { type Stretch, stretchesOf } from './stretches.js';
import { type Subject, subjectOf, subjectOfSolid } from './subject.js';

export interface WholeOptions {
  /** The materials of caps, by what is drawn around them. They are chosen at an object's first cut. */
  insides?: Insides;
  /** The nodes that these move go on moving in a body, as bones do. By default they are the object's `animations`. */
  clips?: AnimationClip[];
  /** Only meshes on these layers are cut. By default they are a swipe's camera's, or the object's own. */
  layers?: Layers;
}

const movedByClip = new WeakMap<AnimationClip, Set<string>>();

/** The names, or ids, of the nodes that a clip moves. */
function movedBy(clip: AnimationClip): Set<string> {
  if (!movedByClip.has(clip)) {
    const paths = clip.tracks.map((track) => PropertyBinding.parseTrackName(track.name));
    movedByClip.set(clip, new Set(paths.filter((path) => path.propertyName !== 'morphTargetInfluences').map((path) => path.nodeName)));
  }
  return movedByClip.get(clip)!;
}

/** The nodes that a model needs, each after its parent. */
class Hierarchy {
  readonly objects: Object3D[] = [];
  readonly nodes: { parent: number | undefined; matrix: number[]; isAnimated: boolean }[] = [];
  readonly #numbers = new Map<Object3D, number>();
  readonly #moved: Set<string>[];

  constructor(private readonly root: Object3D, clips: AnimationClip[]) {
    this.#moved = clips.map(movedBy);
    this.#add(root, undefined, new Matrix4(), false);
  }

  #add(object: Object3D, parent: number | undefined, { elements }: Matrix4, isAnimated: boolean): number {
    this.#numbers.set(object, this.objects.push(object) - 1);
    return this.nodes.push({ parent, matrix: elements, isAnimated }) - 1;
  }

  /** A skeleton need not be below the root. */
  numberOf(object: Object3D): number {
    if (this.#numbers.has(object)) return this.#numbers.get(object)!;
    if (!object.parent) return this.#add(object, undefined, this.root.matrixWorld.clone().invert().multiply(object.matrixWorld), true);
    const isAnimated = 'isBone' in object || this.#moved.some((names) => names.has(object.name) || names.has(object.uuid));
    return this.#add(object, this.numberOf(object.parent), object.matrix, isAnimated);
  }
}

type Mount = { skin: number } | { node: number; matrix: number[] | undefined };

interface Built extends Model {
  naming: Naming;
  /** They number the geometries of all solids together. */
  stretches: Stretch[];
}

/** A model is drawn where its bones are, whatever its meshes' own matrices. */
function followsBones(mesh: ThreeMesh): boolean {
  const { skeleton, bindMode, bindMatrix } = mesh as SkinnedMesh;
  return canFollow(mesh) && (!skeleton || bindMode === AttachedBindMode || bindMatrix.equals(mesh.matrixWorld));
}

/** The node of each of a skeleton's bones. */
interface Skin {
  nodes: number[];
  rigging: Rigging;
}

function mountsOf(solids: Solid[], hierarchy: Hierarchy): [Mount[], Skin[]] {
  const skins: Skin[] = [];
  const mounts = solids.map(({ meshes, rigging, instance }): Mount => {
    if (!rigging?.skeleton) return { node: hierarchy.numberOf(meshes[0]), matrix: instance?.elements };
    return { skin: skins.push({ nodes: rigging.skeleton.bones.map((bone) => hierarchy.numberOf(bone)), rigging }) - 1 };
  });
  return [mounts, skins];
}

const inverseBindsOf = ({ skeleton, bindMatrix }: Rigging): number[][] => skeleton!.boneInverses.map((inverse) => inverse.clone().multiply(bindMatrix!).elements);

function buildParts(solids: Solid[], mounts: Mount[], rig: Omit<Rig, 'parts'>): Built {
  const [naming, stretches, parts]: [Naming, Stretch[], Rig['parts']] = [{ custom: [], morphs: [] }, [], []];
  const needsTangents = solids.some((solid) => solid.geometries.some((geometry) => geometry.attributes.tangent));
  let first = 0;
  try {
    solids.forEach((solid, at) => {
      const drawn = solid.geometries.flatMap((geometry, place) => stretchesOf(geometry, place, true));
      parts.push({ ...mounts[at], mesh: blaming(solid, () => gather(solid.geometries, drawn, { naming, isForCuts: true, needsTangents }).mesh) });
      stretches.push(...drawn.map((stretch) => ({ ...stretch, geometry: first + stretch.geometry })));
      first += solid.geometries.length;
    });
    return { ...blaming(solids[0], () => buildModel({ ...rig, parts })), naming, stretches };
  } finally {
    parts.forEach((part) => part.mesh.dispose());
  }
}

/** What a model depends on beside its geometries. Copies of a character are equal in it, whatever their poses. */
function signatureOf({ nodes }: Hierarchy, mounts: Mount[], skins: Skin[]): unknown[] {
  const lists: unknown[][] = [nodes.map((node) => node.parent)];
  for (const { isAnimated, matrix } of nodes) lists.push(isAnimated ? [isAnimated] : matrix);
  for (const mount of mounts) lists.push('skin' in mount ? [mount.skin] : [mount.node, ...(mount.matrix ?? [])]);
  for (const { nodes, rigging } of skins) lists.push(nodes, rigging.skeleton!.boneInverses, rigging.bindMatrix!.elements);
  const signature: unknown[] = [];
  for (const list of lists) for (const item of list) signature.push(item);
  return signature;
}

/** The model's morph weights lead to its parts' own, which clips go on writing. */
function morphsOf(solids: Solid[]): Rigging {
  const [morphTargetInfluences, morphTargetDictionary]: [number[], Record<string, number>] = [[], {}];
  for (const { rigging, geometries } of solids) {
    const first = morphTargetInfluences.length;
    for (const [name, target] of Object.entries(rigging?.morphTargetDictionary ?? {})) morphTargetDictionary[name] ??= first + target;
    const weights = rigging?.morphTargetInfluences ?? [];
    for (let target = 0; target < Math.max(...geometries.map(morphCount)); target++) {
      const [get, set] = [() => weights[target] ?? 0, (weight: number) => (weights[target] = weight)];
      Object.defineProperty(morphTargetInfluences, first + target, { get, set, enumerable: true });
    }
  }
  return morphTargetInfluences.length > 0 ? { morphTargetInfluences, morphTargetDictionary } : {};
}

/** The last joint is the root itself, for the parts that never move. */
export function skinOf(root: Object3D, joints: Object3D[], inverseBinds: Matrix4[], morphs: Rigging): Rigging {
  const { morphTargetInfluences, morphTargetDictionary } = morphs;
  return {
    morphTargetInfluences,
    morphTargetDictionary,
    skeleton: new Skeleton([...joints, root] as Bone[], [...inverseBinds, new Matrix4()]),
    bindMode: AttachedBindMode,
    bindMatrix: new Matrix4(),
    get bindMatrixInverse() {
      return root.matrixWorld.clone().invert();
    },
  };
}

const models = new JointCache<Built>();

/** For each object that a cut left a body in, that mesh. */
export const bodies = new WeakMap<Object3D, ThreeMesh>();

/** They lie on a surface, and are no part of its solid. */
export const decals = new WeakSet<ThreeMesh>();

/** The meshes that are cut when an object is cut whole. */
export function meshesOfWhole(root: Object3D, layers: Layers | undefined): ThreeMesh[] {
  const [drawn, body] = [drawnMeshes(root, layers), bodies.get(root)];
  return drawn.filter((mesh) => (body?.parent === root ? mesh === body : !decals.has(mesh)));
}

/** Nothing, if no triangle is drawn. */
export function subjectOfWhole(root: Object3D, meshes: ThreeMesh[], options: WholeOptions): Subject | undefined {
  const isDrawn = (solid: Solid) => solid.geometries.some((geometry) => stretchesOf(geometry, 0, true).length > 0);
  const solids = solidsOf(meshes, followsBones).filter(isDrawn);
  if (solids.length === 0) return undefined;
  // A piece has its mesh already, with the slits and the hidden caps that its geometry lacks.
  if (meshes.length === 1 && (meshes[0] === root || meshes[0] === bodies.get(root)) && isPieceGeometry(meshes[0].geometry)) {
    return { ...subjectOfSolid(solids[0], options.insides)!, frame: root };
  }
  const hierarchy = new Hierarchy(root, options.clips ?? root.animations);
  const [[mounts, skins], geometries] = [mountsOf(solids, hierarchy), solids.flatMap((solid) => solid.geometries)];
  const make = () => buildParts(solids, mounts, { nodes: hierarchy.nodes, skins: skins.map(({ nodes, rigging }) => ({ nodes, inverseBinds: inverseBindsOf(rigging) })) });
  const { mesh, joints, naming, stretches } = models.get(geometries, signatureOf(hierarchy, mounts, skins), make);

  const [nodes, morphs] = [joints.map((joint) => hierarchy.objects[joint.node]), morphsOf(solids)];
  const rigging = joints.length > 0 ? skinOf(root, nodes, joints.map((joint) => new Matrix4().fromArray(joint.inverseBind)), morphs) : morphs;
  const tints = solids.flatMap((solid) => solid.meshes.map((_, at) => solid.tints[at]));
  const look = { meshes: solids.flatMap((solid) => solid.meshes), tints, stretches, naming, capMaterial: undefined, insides: [] };
  return subjectOf(mesh, { look, rigging, frame: root, local: new Matrix4() }, options.insides);
}
