// The wasm meshes behind geometries. Each is built when first needed, again after an edit, and freed with its geometry.
import { type BufferGeometry, type Material, type Mesh as ThreeMesh, Vector3 } from 'three';
import type { Mesh } from '../mesh.js';
import { gather, type Naming } from './gather.js';
import { type Pose, poseOf } from './pose.js';
import { areEqual, ShapeStamp, sign } from './stamp.js';
import { type Stretch, stretchesOf } from './stretches.js';

export interface Prepared {
  mesh: Mesh;
  naming: Naming;
  /** One for each of its submeshes. */
  stretches: Stretch[];
  /** The point of the wasm mesh that is the geometry's origin. */
  pivot: Vector3;
  /** The geometry came from the mesh, and not the mesh from the geometry. */
  isExport: boolean;
  isForCuts: boolean;
  /** What the cut that made it was given. */
  capMaterial?: Material;
}

interface Entry {
  /** Why it could not be built, otherwise. */
  prepared: Prepared | Error;
  /** What picks depend on, and what cuts do. */
  stamp: ShapeStamp;
  signature: unknown[];
  poses?: WeakMap<object, { pose: Pose; mesh: Mesh }>;
  posed?: Set<WeakRef<Mesh>>;
}

const entries = new WeakMap<BufferGeometry, Entry>();

function forget({ target }: { target: BufferGeometry }): void {
  const entry = entries.get(target);
  entries.delete(target);
  if (entry && !(entry.prepared instanceof Error)) entry.prepared.mesh.dispose();
  entry?.posed?.forEach((reference) => reference.deref()?.dispose());
}

export function remember(geometry: BufferGeometry, prepared: Prepared | Error): void {
  forget({ target: geometry });
  entries.set(geometry, { prepared, stamp: new ShapeStamp(geometry), signature: sign(geometry) });
  geometry.addEventListener('dispose', forget);
}

export function build(geometries: BufferGeometry[], stretches: Stretch[], isForCuts = true): Prepared {
  const naming = { custom: [], morphs: [] };
  return { ...gather(geometries, stretches, { naming, isForCuts }), naming, stretches, pivot: new Vector3(), isExport: false };
}

/** What is at hand for a pick, with nothing built. */
export function preparedAlready(geometry: BufferGeometry): Prepared | Error | undefined {
  const entry = entries.get(geometry);
  return entry?.stamp.fits(geometry) ? entry.prepared : undefined;
}

export const isPieceGeometry = (geometry: BufferGeometry): boolean => Boolean((preparedAlready(geometry) as Prepared | undefined)?.isExport);

/** Only a cut needs every attribute to be current, and checking them all would slow a pick. */
export function prepare(geometry: BufferGeometry, forCut: boolean): Prepared | Error {
  const [entry, known] = [entries.get(geometry), preparedAlready(geometry)];
  if (known && (!forCut || ((known instanceof Error || known.isForCuts) && areEqual(entry!.signature, sign(geometry))))) return known;
  let prepared: Prepared | Error;
  try {
    prepared = { ...build([geometry], stretchesOf(geometry, 0, false), forCut), capMaterial: (entry?.prepared as Prepared | undefined)?.capMaterial };
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    prepared = error;
  }
  remember(geometry, prepared);
  return prepared;
}

/** The geometry's mesh in the object's pose. It is kept, with the vertices that it has skinned, while the pose holds. */
export function posedFor(object: ThreeMesh, mesh: Mesh): Mesh {
  const pose = poseOf(object);
  if (!pose) return mesh;
  const entry = entries.get(object.geometry)!;
  const [poses, posed] = [(entry.poses ??= new WeakMap()), (entry.posed ??= new Set())];
  const last = poses.get(object);
  if (last && pose.every((numbers, at) => areEqual(numbers, last.pose[at]))) return last.mesh;
  const fresh = mesh.posed(...pose);
  posed.forEach((reference) => [undefined, last?.mesh].includes(reference.deref()) && posed.delete(reference));
  last?.mesh.dispose();
  poses.set(object, { pose, mesh: fresh });
  posed.add(new WeakRef(fresh));
  return fresh;
}

/** Variants of a character share their first geometry. */
const MOST_VARIANTS = 8;

/** For meshes that are made of several geometries. Each is kept with the first of those, for as long as its signature holds. */
export class JointCache<Value extends { mesh: { dispose(): void } }> {
  readonly #kept = new WeakMap<BufferGeometry, { signature: unknown[]; value: Value }[]>();

  readonly #forget = ({ target }: { target: BufferGeometry }): void => {
    this.#kept.get(target)?.forEach(({ value }) => value.mesh.dispose());
    this.#kept.delete(target);
  };

  /** `signature` has whatever else the value depends on. */
  get(geometries: BufferGeometry[], signature: unknown[], make: () => Value): Value {
    for (const geometry of geometries) sign(geometry, signature).push(geometry.drawRange.start, geometry.drawRange.count);
    const variants = this.#kept.get(geometries[0]) ?? [];
    const known = variants.find((variant) => areEqual(variant.signature, signature));
    if (known) return known.value;
    const value = make();
    if (variants.push({ signature, value }) > MOST_VARIANTS) variants.shift()!.value.mesh.dispose();
    this.#kept.set(geometries[0], variants);
    geometries[0].addEventListener('dispose', this.#forget);
    return value;
  }
}
