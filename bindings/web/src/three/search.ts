// Questions about a Slicer's objects as they are drawn, in three.js's terms.
import { type Box3, BufferAttribute, type Camera, type Material, type Matrix4, type Mesh as ThreeMesh, type Object3D, type Ray, Vector2, Vector3, type Vector2Like, type Vector3Like } from 'three';
import type { Capsule, Choice, DecalBox, SceneHit as CoreHit, Search as CoreSearch } from '../search.js';
import type { PickOptions } from '../types.js';
import { toGeometry } from './geometry.js';
import { riggedMesh } from './piece.js';
import type { Roster } from './roster.js';
import { pair, triple, viewOf } from './shapes.js';
import { decals } from './whole.js';

export interface SceneHit {
  /** What was added to the Slicer, or a piece. */
  object: Object3D;
  /** Along the ray or the sweep, or from the point. */
  distance: number;
  point: Vector3;
  normal: Vector3;
  faceNormal: Vector3;
  uv: Vector2;
  isCap: boolean;
}

/** A canvas's size, in the units of its pixels. */
export interface Size {
  width: number;
  height: number;
}

const toCapsule = ({ center, to, radius }: Capsule<Vector3Like>): Capsule => ({ center: triple(center), to: to && triple(to), radius });

export class Search {
  readonly #roster: Roster;
  readonly #core: CoreSearch;

  /** @internal What is not drawn is on no layer, and so is never found. */
  constructor(roster: Roster, choice: Choice) {
    [this.#roster, this.#core] = [roster, roster.scene.search(choice)];
  }

  #objects(ids: number[]): Object3D[] {
    return [...new Set(ids)].map((id) => this.#roster.byId.get(id)!.object);
  }

  #hit(hit: CoreHit | undefined, normal = hit?.normal): SceneHit | undefined {
    if (!hit) return undefined;
    const vectors = { point: new Vector3(...hit.point), normal: new Vector3(...normal!), faceNormal: new Vector3(...hit.faceNormal), uv: new Vector2(...hit.uv) };
    return { object: this.#objects([hit.object])[0], distance: hit.t, ...vectors, isCap: hit.triangle < 0 };
  }

  pick({ origin, direction }: Ray, options?: PickOptions): SceneHit | undefined {
    return this.#hit(this.#core.pick(triple(origin), triple(direction.clone().normalize()), options));
  }

  /** The nearest point of any surface. */
  nearest(point: Vector3Like, within = Infinity): SceneHit | undefined {
    return this.#hit(this.#core.nearest(triple(point), within));
  }

  isInside(point: Vector3Like): boolean {
    return this.#core.isInside(triple(point));
  }

  /** Negative inside. */
  signedDistance(point: Vector3Like): number {
    return this.#core.signedDistance(triple(point));
  }

  /** Where a `Sphere`, or with `to` a capsule, first touches on its way. The normal is the one to slide by. */
  sweep(capsule: Capsule<Vector3Like>, direction: Vector3Like, distance = Infinity): SceneHit | undefined {
    const touch = this.#core.sweep(toCapsule(capsule), triple(direction), distance);
    return this.#hit(touch?.hit, touch?.normal);
  }

  /** The objects that have a triangle in a `Sphere`, a capsule, or a `Box3` that a matrix may place. */
  objectsOverlapping(volume: Capsule<Vector3Like> | Box3, matrix?: Matrix4): Object3D[] {
    const region = 'min' in volume ? { min: triple(volume.min), max: triple(volume.max), matrix: matrix?.elements } : toCapsule(volume);
    return this.#objects(this.#core.objectsOverlapping(region));
  }

  /** The others whose surfaces cross or touch an object's. */
  objectsTouching(object: Object3D): Object3D[] {
    return this.#objects(this.#roster.idsOf(object)!.flatMap((id) => this.#core.objectsTouching(id)));
  }

  /** The objects that are drawn within a loop of pixels, or within the box between two. */
  select(camera: Camera, pixels: Vector2Like[], { width, height }: Size, options?: { visibleOnly?: boolean }): Object3D[] {
    return this.#objects(this.#core.select({ ...viewOf(camera), size: [width, height] }, pixels.map(pair), options).map((hit) => hit.object));
  }

  /** Adds a mesh to each object under a decal box, which moves and deforms with it. Give the material a polygon offset. */
  decals({ center, direction, up, size, widestAngle }: DecalBox<Vector3Like>, material: Material): ThreeMesh[] {
    const decalBox = { center: triple(center), direction: triple(direction), up: up && triple(up), size: triple(size), widestAngle };
    return this.#core.decals(decalBox).map(({ object, arrays, uvs }) => {
      const { look, rigging, frame, local } = this.#roster.byId.get(object)!.staging;
      const geometry = toGeometry(arrays, look.naming).setAttribute('uv', new BufferAttribute(uvs.map((value, at) => (at % 2 ? 1 - value : value)), 2));
      const decal = riggedMesh(geometry.applyMatrix4(local), material, rigging);
      decals.add(decal);
      frame.add(decal);
      return decal;
    });
  }
}
