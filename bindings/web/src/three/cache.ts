// The wasm mesh behind each geometry. It is built when first needed, again after an edit, and freed with the geometry.
import { type BufferGeometry, type Material, Matrix4, type Mesh as ThreeMesh, type SkinnedMesh, Vector3 } from 'three';
import { Mesh } from '../mesh.js';
import { type Attribute, gather, type Naming, type Stretch, stretchesOf } from './geometry.js';

export interface Prepared {
  mesh: Mesh;
  naming: Naming;
  /** One for each of its submeshes. */
  stretches: Stretch[];
  /** The point of the wasm mesh that is the geometry's origin. */
  pivot: Vector3;
  /** The geometry came from the mesh, and not the mesh from the geometry. */
  isExport: boolean;
  /** What the cut that made it was given. */
  capMaterial?: Material;
}

interface Entry {
  /** Why it could not be built, otherwise. */
  prepared: Prepared | Error;
  /** What picks depend on, and what cuts do. */
  position: Attribute;
  index: Attribute | null;
  version: number;
  everything: unknown[];
  poses: WeakMap<object, { numbers: number[]; mesh: Mesh }>;
  posed: Set<WeakRef<Mesh>>;
}

const entries = new WeakMap<BufferGeometry, Entry>();
const [joint, scratch] = [new Matrix4(), new Matrix4()];

const versionOf = (attribute: Attribute | null | undefined): number => (attribute ? ('data' in attribute ? attribute.data.version : attribute.version) : 0);

function pickVersion({ attributes, index }: BufferGeometry): number {
  return versionOf(attributes.position) + versionOf(index) + versionOf(attributes.skinIndex) + versionOf(attributes.skinWeight);
}

function everythingIn(geometry: BufferGeometry): unknown[] {
  const attributes = [...Object.values(geometry.attributes), ...Object.values(geometry.morphAttributes).flat()];
  return [...attributes, ...attributes.map(versionOf), ...geometry.groups.flatMap((group) => [group.start, group.count, group.materialIndex])];
}

const areEqual = (a: unknown[], b: unknown[]) => a.length === b.length && a.every((item, at) => item === b[at]);

function forget({ target }: { target: BufferGeometry }): void {
  const entry = entries.get(target);
  entries.delete(target);
  if (entry && !(entry.prepared instanceof Error)) entry.prepared.mesh.dispose();
  entry?.posed.forEach((reference) => reference.deref()?.dispose());
}

export function remember(geometry: BufferGeometry, prepared: Prepared | Error): void {
  forget({ target: geometry });
  const { attributes: { position }, index } = geometry;
  entries.set(geometry, { prepared, position, index, version: pickVersion(geometry), everything: everythingIn(geometry), poses: new WeakMap(), posed: new Set() });
  geometry.addEventListener('dispose', forget);
}

export function build(geometries: BufferGeometry[], stretches: Stretch[]): Prepared {
  const [arrays, naming] = gather(geometries, stretches);
  return { mesh: Mesh.from(arrays, { mendSeams: true }), naming, stretches, pivot: new Vector3(), isExport: false };
}

/** Only a cut needs every attribute to be current, and checking them all would slow a pick. */
export function prepare(geometry: BufferGeometry, forCut: boolean): Prepared | Error {
  const entry = entries.get(geometry);
  const canPick = entry && entry.position === geometry.attributes.position && entry.index === geometry.index && entry.version === pickVersion(geometry);
  if (canPick && (!forCut || areEqual(entry.everything, everythingIn(geometry)))) return entry.prepared;
  let prepared: Prepared | Error;
  try {
    prepared = { ...build([geometry], stretchesOf(geometry, 0, false)), capMaterial: (entry?.prepared as Prepared | undefined)?.capMaterial };
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    prepared = error;
  }
  remember(geometry, prepared);
  return prepared;
}

/** Joint matrices and then morph weights, with the count of the former's numbers; nothing for a rigid mesh. */
function poseOf(object: ThreeMesh): [number[], number] | undefined {
  const [{ skeleton, bindMatrix, bindMatrixInverse }, weights] = [object as SkinnedMesh, object.morphTargetInfluences];
  if (!skeleton && !weights) return undefined;
  const numbers: number[] = [];
  skeleton?.bones.forEach((bone, at) => {
    joint.multiplyMatrices(bindMatrixInverse, scratch.multiplyMatrices(bone.matrixWorld, skeleton.boneInverses[at]).multiply(bindMatrix));
    numbers.push(...joint.elements.map((element, k) => (k % 4 < 3 ? element : Number(k === 15))));
  });
  return [[...numbers, ...(weights ?? [])], numbers.length];
}

/** A new owner of the mesh, in the object's pose. */
export function posedCopy(object: ThreeMesh, mesh: Mesh): Mesh {
  const pose = poseOf(object);
  return pose ? mesh.posed(pose[0].slice(0, pose[1]), pose[0].slice(pose[1])) : mesh.clone();
}

/** The geometry's mesh in the object's pose. It is kept, with the vertices that it has skinned, while the pose holds. */
export function posedFor(object: ThreeMesh, mesh: Mesh): Mesh {
  const pose = poseOf(object);
  if (!pose) return mesh;
  const { poses, posed } = entries.get(object.geometry)!;
  const last = poses.get(object);
  if (last && areEqual(last.numbers, pose[0])) return last.mesh;
  const fresh = posedCopy(object, mesh);
  posed.forEach((reference) => [undefined, last?.mesh].includes(reference.deref()) && posed.delete(reference));
  last?.mesh.dispose();
  poses.set(object, { numbers: pose[0], mesh: fresh });
  posed.add(new WeakRef(fresh));
  return fresh;
}

/** The corners of a mesh's convex hull as posed, in its own space, for a physics engine. */
export function hull(object: ThreeMesh, limit = 64): Float32Array {
  if (!object?.isMesh) throw new TypeError('hull takes one Mesh');
  const prepared = prepare(object.geometry, false);
  if (prepared instanceof Error) throw prepared;
  return posedFor(object, prepared.mesh).hull(limit).map((coordinate, at) => coordinate - prepared.pivot.getComponent(at % 3));
}
