// What is cut as one.
import { type InstancedMesh, type Material, Matrix4, type Mesh as ThreeMesh, type Object3D, type SkinnedMesh } from 'three';
import { RawPrimitives } from '../wasm/raw.js';
import { build, type Prepared, prepare } from './cache.js';
import { cornerCount, stretchesOf } from './geometry.js';

/** A mesh, one instance of one, or siblings that are drawn in one space, as a glTF node's primitives are. */
export interface Solid {
  meshes: ThreeMesh[];
  matrix: Matrix4;
}

/** All that places a mesh's vertices. */
function matricesOf(mesh: ThreeMesh): Float64Array {
  const [{ skeleton, bindMatrix }, { instanceMatrix, count }] = [mesh as SkinnedMesh, mesh as InstancedMesh];
  const fixed = [mesh.matrixWorld, ...(skeleton ? [bindMatrix, ...skeleton.boneInverses] : [])].flatMap((matrix) => matrix.elements);
  const instances = instanceMatrix?.array.subarray(0, 16 * count) ?? [];
  const numbers = new Float64Array(fixed.length + instances.length);
  numbers.set(fixed);
  numbers.set(instances, fixed.length);
  return numbers;
}

function groupIntoSolids(meshes: ThreeMesh[]): ThreeMesh[][] {
  const [primitives, groups] = [new RawPrimitives(), [] as ThreeMesh[][]];
  try {
    for (const mesh of meshes) {
      const joints = Uint32Array.from((mesh as SkinnedMesh).skeleton?.bones ?? [], (bone) => bone.id);
      primitives.add(mesh.parent?.id ?? -1, matricesOf(mesh), joints, mesh.morphTargetInfluences?.length ?? 0);
    }
    primitives.solids().forEach((solid, at) => (groups[solid] ??= []).push(meshes[at]));
  } finally {
    primitives.free();
  }
  return groups;
}

/** Those that are visible. */
export function solidsOf(object: Object3D): Solid[] {
  object.updateWorldMatrix(true, false);
  object.updateMatrixWorld(true);
  const visible: ThreeMesh[] = [];
  object.traverseVisible((node) => {
    const mesh = node as ThreeMesh;
    if (!mesh.isMesh || !mesh.geometry.attributes.position || cornerCount(mesh.geometry) < 3 || mesh.matrixWorld.determinant() === 0) return;
    if ('isBatchedMesh' in mesh) throw new TypeError(`"${mesh.name}" is a BatchedMesh, which cannot be sliced`);
    visible.push(mesh);
  });
  return groupIntoSolids(visible).flatMap((meshes) => {
    const first = meshes[0] as InstancedMesh;
    if (!first.isInstancedMesh) return [{ meshes, matrix: first.matrixWorld }];
    const matrices = Array.from({ length: first.count }, (_, at) => new Matrix4().fromArray(first.instanceMatrix.array, 16 * at).premultiply(first.matrixWorld));
    return matrices.filter((matrix) => matrix.determinant() !== 0).map((matrix) => ({ meshes, matrix }));
  });
}

/** The mesh belongs to the caller. Nothing, if no triangle is drawn. */
export function prepareSolid({ meshes }: Solid): Prepared | undefined {
  const geometries = meshes.map((mesh) => mesh.geometry);
  const stretches = geometries.flatMap((geometry, at) => stretchesOf(geometry, at, true));
  if (stretches.length === 0) return undefined;
  const isWhole = geometries.length === 1 && stretches[0].start === 0 && stretches.at(-1)!.end > cornerCount(geometries[0]) - 3;
  try {
    const prepared = isWhole ? prepare(geometries[0], true) : build(geometries, stretches);
    if (prepared instanceof Error) throw prepared;
    return isWhole ? { ...prepared, mesh: prepared.mesh.clone() } : prepared;
  } catch (cause) {
    throw new Error(`"${meshes[0].name}" cannot be sliced: ${(cause as Error).message}`, { cause });
  }
}

/** For each submesh, with nothing for one that is not drawn. */
export function materialsOf({ meshes }: Solid, { stretches }: Prepared): (Material | undefined)[] {
  return stretches.map(({ geometry, materialIndex }) => {
    const { material } = meshes[geometry];
    return Array.isArray(material) ? material[materialIndex ?? -1] : material;
  });
}
