// One thing to cut, as the wasm has it.
import { Matrix4, type Object3D } from 'three';
import type { Mesh } from '../mesh.js';
import { build, JointCache, prepare, type Prepared } from './cache.js';
import { type Insides, insidesOf, type Look } from './look.js';
import { poseOf, type Rigging, solidMatrix } from './pose.js';
import { blaming, type Solid } from './solids.js';
import { cornerCount, stretchesOf } from './stretches.js';

/** How a wasm mesh is drawn, deformed and placed. */
export interface Staging {
  look: Look;
  rigging: Rigging | undefined;
  /** `local` takes the mesh to this object's space. */
  frame: Object3D;
  local: Matrix4;
}

/** Its mesh is in its pose, and belongs to the caller. */
export interface Subject extends Staging {
  mesh: Mesh;
}

export const toWorld = ({ frame, local }: Staging): Matrix4 | undefined => solidMatrix(local.clone().premultiply(frame.matrixWorld));

/** Takes a mesh at rest, which stays its owner's. Insides are chosen before a mesh's first cut. */
export function subjectOf(rest: Mesh, staging: Staging, insides: Insides | undefined): Subject {
  const chosen = insides && rest.timesCut === 0 && staging.look.stretches.length === rest.capSubmesh ? insidesOf(staging.look, insides) : [];
  const look = { ...staging.look, insides: chosen.map(([, material]) => material) };
  const [mesh, pose] = [chosen.length > 0 ? rest.withInsides(chosen.map(([submesh]) => submesh)) : rest.clone(), staging.rigging && poseOf(staging.rigging)];
  if (!pose) return { ...staging, look, mesh };
  try {
    return { ...staging, look, mesh: mesh.posed(...pose) };
  } finally {
    mesh.dispose();
  }
}

const merged = new JointCache<Prepared>();

/** Nothing, if no triangle is drawn. */
export function subjectOfSolid(solid: Solid, insides: Insides | undefined): Subject | undefined {
  const { meshes, geometries, tints, rigging } = solid;
  const drawn = geometries.flatMap((geometry, at) => stretchesOf(geometry, at, true));
  if (drawn.length === 0) return undefined;
  const isOneWhole = geometries.length === 1 && drawn[0].start === 0 && drawn.at(-1)!.end > cornerCount(geometries[0]) - 3;
  return blaming(solid, () => {
    const prepared = isOneWhole ? prepare(geometries[0], true) : merged.get(geometries, [], () => build(geometries, drawn));
    if (prepared instanceof Error) throw prepared;
    const { mesh, naming, stretches, pivot, capMaterial } = prepared;
    const local = new Matrix4().setPosition(-pivot.x, -pivot.y, -pivot.z);
    const look = { meshes, tints, stretches, naming, capMaterial, insides: [] };
    const subject = subjectOf(mesh, { look, rigging, frame: meshes[0], local: solid.instance ? local.premultiply(solid.instance) : local }, insides);
    if (solid.isFrozen) geometries[0].dispose();
    return subject;
  });
}
