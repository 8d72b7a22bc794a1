// Which meshes are cut as one solid.
import { type BufferGeometry, Color, type InstancedMesh, Matrix4, Mesh as ThreeMesh, type SkinnedMesh } from 'three';
import { lending } from '../handle.js';
import { RawPrimitives } from '../wasm/raw.js';
import { isPieceGeometry } from './cache.js';
import { morphCount } from './channels.js';
import { canFollow, frozen } from './drawn.js';
import { deforms, type Rigging, solidMatrix } from './pose.js';

/** A mesh, one instance of one, or siblings that are drawn in one space, as a glTF node's primitives are. */
export interface Solid {
  meshes: ThreeMesh[];
  /** Those of the meshes; or rigid copies, where the wasm could not follow how they are drawn. */
  geometries: BufferGeometry[];
  isFrozen: boolean;
  rigging: Rigging | undefined;
  /** For an instance: its place in its mesh, and its colour in each. */
  instance: Matrix4 | undefined;
  tints: (Color | undefined)[];
}

/** All that places a mesh's vertices. */
function matricesOf(mesh: ThreeMesh): Float64Array {
  const [{ skeleton, bindMatrix }, { instanceMatrix, count }] = [mesh as SkinnedMesh, mesh as InstancedMesh];
  const fixed = skeleton ? [mesh.matrixWorld, bindMatrix, ...skeleton.boneInverses] : [mesh.matrixWorld];
  const instances = instanceMatrix?.array.subarray(0, 16 * count) ?? [];
  const numbers = new Float64Array(16 * fixed.length + instances.length);
  fixed.forEach((matrix, at) => numbers.set(matrix.elements, 16 * at));
  numbers.set(instances, 16 * fixed.length);
  return numbers;
}

function grouped(meshes: ThreeMesh[]): ThreeMesh[][] {
  if (meshes.length === 1) return [meshes];
  return lending(new RawPrimitives(), (primitives) => {
    for (const mesh of meshes) {
      // A piece is a solid by itself, and what is on other layers is drawn by other cameras.
      const parent = isPieceGeometry(mesh.geometry) ? mesh.id : (mesh.parent?.id ?? -1);
      const marks = [Number(isPieceGeometry(mesh.geometry)), mesh.layers.mask];
      const joints = new Uint32Array(marks.concat((mesh as SkinnedMesh).skeleton?.bones.map((bone) => bone.id) ?? []));
      primitives.add(parent, matricesOf(mesh), joints, new Float32Array(mesh.morphTargetInfluences ?? []));
    }
    const groups: ThreeMesh[][] = [];
    primitives.solids().forEach((solid, at) => (groups[solid] ??= []).push(meshes[at]));
    return groups;
  });
}

function morphedInstance(mesh: InstancedMesh, at: number): BufferGeometry {
  const single = Object.assign(new ThreeMesh(mesh.geometry), { morphTargetInfluences: Array<number>(morphCount(mesh.geometry)).fill(0) });
  if (mesh.morphTexture) mesh.getMorphAt(at, single);
  return frozen(single);
}

function instancesOf(meshes: InstancedMesh[]): Solid[] {
  const isFrozen = meshes.some((mesh) => mesh.morphTexture);
  return Array.from({ length: meshes[0].count }, (_, at) => ({
    meshes,
    geometries: meshes.map((mesh) => (isFrozen ? morphedInstance(mesh, at) : mesh.geometry)),
    isFrozen,
    rigging: undefined,
    instance: new Matrix4().fromArray(meshes[0].instanceMatrix.array, 16 * at),
    tints: meshes.map(({ instanceColor }) => (instanceColor ? new Color().fromBufferAttribute(instanceColor, at) : undefined)),
  }));
}

/** From a solid's own space to the world. Nothing, if a scale of zero hides it. */
export function matrixOf({ meshes, instance }: Solid): Matrix4 | undefined {
  return solidMatrix(instance ? instance.clone().premultiply(meshes[0].matrixWorld) : meshes[0].matrixWorld);
}

export function solidsOf(drawn: ThreeMesh[], canBeFollowed = canFollow): Solid[] {
  const solids = grouped(drawn).flatMap((meshes): Solid[] => {
    if ((meshes[0] as InstancedMesh).isInstancedMesh) return instancesOf(meshes as InstancedMesh[]);
    const isFrozen = !meshes.every(canBeFollowed);
    const geometries = meshes.map((mesh) => (isFrozen ? frozen(mesh) : mesh.geometry));
    return [{ meshes, geometries, isFrozen, rigging: deforms(meshes[0]) && !isFrozen ? meshes[0] : undefined, instance: undefined, tints: [] }];
  });
  return solids.filter(matrixOf);
}

/** Gives an error the name of the mesh that caused it. */
export function blaming<Result>({ meshes }: Solid, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    throw new Error(`"${meshes[0].name}" cannot be sliced: ${(cause as Error).message}`, { cause });
  }
}
