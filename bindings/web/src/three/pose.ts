// How three.js deforms and places a mesh.
import { Matrix4, type SkinnedMesh, Vector3 } from 'three';
import { thickened } from '../wasm/raw.js';

/** What deforms a mesh. Any mesh of three.js is one. */
export type Rigging = Partial<Pick<SkinnedMesh, 'skeleton' | 'bindMode' | 'bindMatrix' | 'bindMatrixInverse' | 'morphTargetInfluences' | 'morphTargetDictionary'>>;

export type Pose = [joints: Float64Array, morphWeights: number[]];

const joint = new Matrix4();

export const deforms = (rigging: Rigging): boolean => Boolean(rigging.skeleton || rigging.morphTargetInfluences);

/** From the mesh at rest to what `toSpace` takes the world to, for one of its bones. The next call reuses the matrix. */
export function jointMatrix({ skeleton, bindMatrix }: Rigging, at: number, toSpace: Matrix4): Matrix4 {
  return joint.multiplyMatrices(toSpace, skeleton!.bones[at].matrixWorld).multiply(skeleton!.boneInverses[at]).multiply(bindMatrix!);
}

/** Nothing for a rigid mesh. */
export function poseOf(rigging: Rigging): Pose | undefined {
  if (!deforms(rigging)) return undefined;
  const [joints, toMesh] = [new Float64Array(16 * (rigging.skeleton?.bones.length ?? 0)), rigging.bindMatrixInverse!];
  for (let first = 0; first < joints.length; first += 16) {
    joints.set(jointMatrix(rigging, first / 16, toMesh).elements, first);
    // Rounding must not make it a projection.
    joints[first + 3] = joints[first + 7] = joints[first + 11] = 0;
    joints[first + 15] = 1;
  }
  return [joints, [...(rigging.morphTargetInfluences ?? [])]];
}

/** The matrix itself; or one of some thickness, if it flattens space to a plane. Nothing, if it leaves less than that. */
export function solidMatrix(matrix: Matrix4): Matrix4 | undefined {
  const determinant = matrix.determinant();
  if (determinant !== 0) return matrix;
  const axes = [0, 1, 2].map((k) => new Vector3().setFromMatrixColumn(matrix, k));
  const hasArea = axes.some((axis, k) => axis.clone().cross(axes[(k + 1) % 3]).lengthSq() > 0);
  return hasArea ? new Matrix4().fromArray(thickened(new Float64Array(matrix.elements))) : undefined;
}
