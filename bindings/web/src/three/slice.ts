// One cut of one object.
import type { Matrix4, Mesh as ThreeMesh, Object3D } from 'three';
import { optionNumbers } from '../arguments.js';
import type { Cut as CoreCut } from '../mesh.js';
import { heap } from '../runtime.js';
import { Scene } from '../scene.js';
import type { PreparedShape } from '../shapes.js';
import type { Findings } from '../types.js';
import { drawnMeshes } from './drawn.js';
import { heirOf, installBody, sceneOptions } from './heirs.js';
import { checkOptions, coreOptions, SLICE_OPTIONS, type SliceOptions } from './options.js';
import { makePiece, type Piece } from './piece.js';
import { type Cut, type Details, type Outcome, toCut } from './result.js';
import { cameraOf, mayReach, prepareShape, type Shape } from './shapes.js';
import { type Solid, solidsOf } from './solids.js';
import { type Subject, subjectOfSolid, toWorld } from './subject.js';
import { meshesOfWhole, subjectOfWhole } from './whole.js';

/** The cut of one solid, whose meshes are still to be freed. */
interface Work extends CoreCut, Findings {
  subject: Subject;
  matrix: Matrix4;
}

function cutSolid(solid: Solid, shape: PreparedShape, options: SliceOptions): Work | undefined {
  const subject = subjectOfSolid(solid, options.insides);
  if (!subject) return undefined;
  try {
    const matrix = toWorld(subject)!;
    return { ...subject.mesh.cut(shape, coreOptions(options, subject.mesh, subject.look), matrix.elements), subject, matrix };
  } catch (error) {
    subject.mesh.dispose();
    throw error;
  }
}

/** A solid that the shape missed gives itself, if it is kept. */
function piecesOf({ pieces, keptWhole, subject, matrix }: Work, options: SliceOptions): Piece[] {
  const parts: CoreCut['pieces'] = keptWhole ? [{ mesh: subject.mesh, push: [0, 0, 0], sides: keptWhole }] : pieces;
  const isBaked = Boolean(options.bake && subject.rigging);
  return parts.map((part) => makePiece(isBaked ? part.mesh.baked() : part.mesh.clone(), subject, matrix, part, isBaked, options).piece);
}

function sliceSolids(meshes: ThreeMesh[], near: ThreeMesh[], shape: PreparedShape, options: SliceOptions): Cut {
  const [solids, works] = [solidsOf(meshes), [] as (Work | undefined)[]];
  try {
    // The others get their trees only if there is a cut for them to come along with.
    solids.forEach((solid, at) => (works[at] = solid.meshes.some((mesh) => near.includes(mesh)) ? cutSolid(solid, shape, options) : undefined));
    if (!works.some((work) => work?.pieces.length)) return toCut([], []);
    solids.forEach((solid, at) => (works[at] ??= cutSolid(solid, shape, options)));
    const outcomes = works.flatMap((work): Outcome[] => (work ? [{ ...work, pieces: piecesOf(work, options), toWorld: work.matrix }] : []));
    return toCut(outcomes.flatMap((outcome) => outcome.pieces), outcomes);
  } finally {
    for (const work of works) [work?.subject, ...(work?.pieces ?? [])].forEach((owner) => owner?.mesh.dispose());
  }
}

function sliceWhole(root: Object3D, meshes: ThreeMesh[], shape: PreparedShape, options: SliceOptions): Cut {
  const subject = subjectOfWhole(root, meshes, options);
  const [matrix, scene] = [subject && toWorld(subject), new Scene()];
  try {
    if (!subject || !matrix) return toCut([], []);
    const { cuts: [cut], skipped } = scene.cut(shape, sceneOptions(scene, scene.insert(subject.mesh, matrix.elements), subject, options));
    if (skipped.length > 0) throw new RangeError(`"${root.name}" cannot be sliced: out of memory`);
    if (!cut) return toCut([], []);
    const heirs = cut.pieces.map((made) => heirOf(scene, made, subject, options));
    const [pieces, body] = [heirs.map((heir) => heir.piece), heirs.find((heir) => heir.isBody)?.piece];
    if (body) installBody(body, subject);
    return toCut(pieces.filter((piece) => piece !== body), [{ ...cut, pieces, body, toWorld: matrix }]);
  } finally {
    subject?.mesh.dispose();
    scene.dispose();
  }
}

/**
 * Cuts an object and all the meshes that are drawn below it with a shape in the world. Returns meshes, placed in the
 * world, that take its place: none for a miss. `geometry.dispose()` frees their memory.
 *
 * It changes nothing in the scene, but for a character that is cut `whole`. That stays, and loses what came off.
 */
export function slice(object: Object3D, shape: Shape, options: SliceOptions & { whole: true }): Cut;
/** The list has all that a `Cut` has. Those fields are optional here, so that any list of pieces fits the type. */
export function slice(object: Object3D, shape: Shape, options?: SliceOptions): Piece[] & Partial<Details>;
export function slice(object: Object3D, shape: Shape, options: SliceOptions = {}): Cut {
  heap();
  if (!object?.isObject3D) throw new TypeError('slice takes one Object3D; for several, pass their parent');
  checkOptions(options, SLICE_OPTIONS);
  const tool = prepareShape(shape);
  try {
    const meshes = (options.whole ? meshesOfWhole : drawnMeshes)(object, options.layers ?? cameraOf(shape)?.layers);
    const near = meshes.filter((mesh) => mayReach(tool, mesh));
    if (near.length > 0) return options.whole ? sliceWhole(object, meshes, tool, options) : sliceSolids(meshes, near, tool, options);
    // A bad option is an error for a miss too.
    optionNumbers(coreOptions(options));
    return toCut([], []);
  } finally {
    tool.dispose();
  }
}
