// Noticing that a geometry was edited.
import type { BufferGeometry } from 'three';
import type { Attribute } from './channels.js';

const NONE: Attribute[] = [];
const versionOf = (attribute: Attribute | null | undefined): number => (attribute ? ('data' in attribute ? attribute.data.version : attribute.version) : 0);

export const areEqual = (a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean => {
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return a.length === b.length;
};

function shapeVersion({ attributes, index, morphAttributes }: BufferGeometry): number {
  let sum = versionOf(attributes.position) + versionOf(index) + versionOf(attributes.skinIndex) + versionOf(attributes.skinWeight);
  for (const target of morphAttributes.position ?? NONE) sum += versionOf(target);
  return sum;
}

/** All that gives a geometry its shape. Every ray checks it, so that allocates nothing. */
export class ShapeStamp {
  readonly #attributes: BufferGeometry['attributes'];
  readonly #index: Attribute | null;
  readonly #targets: Attribute[];
  readonly #isRelative: boolean;
  readonly #version: number;

  constructor(geometry: BufferGeometry) {
    this.#attributes = { ...geometry.attributes };
    this.#index = geometry.index;
    this.#targets = [...(geometry.morphAttributes.position ?? NONE)];
    this.#isRelative = geometry.morphTargetsRelative;
    this.#version = shapeVersion(geometry);
  }

  fits(geometry: BufferGeometry): boolean {
    const [now, then] = [geometry.attributes, this.#attributes];
    const hasSameArrays = now.position === then.position && now.skinIndex === then.skinIndex && now.skinWeight === then.skinWeight && geometry.index === this.#index;
    const hasSameTargets = geometry.morphTargetsRelative === this.#isRelative && areEqual(geometry.morphAttributes.position ?? NONE, this.#targets);
    return hasSameArrays && hasSameTargets && shapeVersion(geometry) === this.#version;
  }
}

/** Adds all that a cut depends on to a list, which stays equal for as long as the geometry is not edited. */
export function sign(geometry: BufferGeometry, signature: unknown[] = []): unknown[] {
  const add = (attribute: Attribute | null) => signature.push(attribute, versionOf(attribute));
  add(geometry.index);
  Object.values(geometry.attributes).forEach(add);
  for (const targets of Object.values(geometry.morphAttributes)) targets?.forEach(add);
  for (const { start, count, materialIndex } of geometry.groups) signature.push(start, count, materialIndex);
  return signature;
}
