// From the public types to the flat numbers that the wasm takes.
import type { CutOptions, MeshArrays, PickOptions, View } from './types.js';

/** An array's kind in the wasm, its place if it is one of a list, and its width. */
export type Slot = [kind: number, index: number, width: number];

/** In the order of the wasm's kinds. A width of 0 comes with the array. */
export const KINDS = [
  ['positions', 3], ['normals', 3], ['tangents', 4], ['uvs', 2], ['colors', 0], ['custom', 0],
  ['joints', 0], ['weights', 0], ['morphPositions', 3], ['morphNormals', 3],
] as const;
export const LISTS = { uvs: 256, custom: 256, morphPositions: 65536, morphNormals: 65536 } as Record<string, number | undefined>;

export const ALL_LAYERS = 0xffffffff;

export function numbers<T>(Kind: new (values: ArrayLike<number>) => T, values: unknown, name: string): T {
  const list = values as ArrayLike<number> | null | undefined;
  if (typeof list?.length !== 'number' || (list.length > 0 && typeof list[0] !== 'number')) {
    throw new TypeError(`${name} must be a flat array of numbers`);
  }
  return values instanceof Kind ? (values as T) : new Kind(list);
}

export const doubles = (values: ArrayLike<number>, name: string): Float64Array => numbers<Float64Array>(Float64Array, values, name);
export const floats = (values: ArrayLike<number>, name: string): Float32Array => numbers<Float32Array>(Float32Array, values, name);

export function counts(values: unknown, name: string): Uint32Array {
  const whole = numbers<Uint32Array>(Uint32Array, values, name);
  const bad = whole === values ? -1 : whole.findIndex((number, at) => number !== (values as ArrayLike<number>)[at]);
  if (bad >= 0) throw new RangeError(`${name}[${bad}] is negative, or not a whole number`);
  return whole;
}

export function* slots(arrays: MeshArrays): Generator<[Slot, Float32Array]> {
  for (const [kind, [name, width]] of KINDS.entries()) {
    const [given, most] = [arrays[name], LISTS[name]];
    const list = (most ? (given ?? []) : [given]) as ({ width: number; values: unknown } | undefined)[];
    if (list.length > (most ?? 1)) throw new RangeError(`${name} is a list of up to ${most} arrays`);
    for (const [index, entry] of list.entries()) {
      if (entry === undefined && kind > 0) continue;
      const values = numbers<Float32Array>(Float32Array, width ? entry : entry?.values, most ? `${name}[${index}]` : name);
      yield [[kind, index, width || (entry?.width ?? 0)], values];
    }
  }
}

export function choice<T extends string | undefined>(value: T, choices: readonly T[], name: string): number {
  if (!choices.includes(value)) throw new RangeError(`${name} is one of ${choices.filter(Boolean).join(', ')}, and not ${value}`);
  return choices.indexOf(value);
}

export function rows(list: ArrayLike<number>[], width: number, name: string): Float64Array {
  const all = new Float64Array(list.length * width);
  list.forEach((row, at) => {
    if (row?.length !== width || typeof row[0] !== 'number') throw new TypeError(`${name} has ${width} numbers`);
    all.set(row, at * width);
  });
  return all;
}

export const points = (...list: ArrayLike<number>[]): Float64Array => rows(list, 3, 'a point or a direction');

/** A camera, and some of its pixels. */
export function cameraNumbers({ view, projection, depth = 'webgl' }: View, size: ArrayLike<number>, pixels: ArrayLike<number>[] = []): Float64Array {
  const range = choice(depth, ['webgl', 'webgpu', 'reversed'], 'depth');
  const lens = [range, ...rows([size], 2, "a camera's size"), ...rows([view, projection], 16, 'a matrix')];
  return Float64Array.from([...lens, ...rows(pixels, 2, 'a point on the screen')]);
}

export const faceNumber = ({ faces = 'both' }: PickOptions): number => choice(faces, ['both', 'front', 'back'], 'faces');

function capNumbers({ capUv = [0, 0, 1, 1], capDepth, capSubmesh, capColor = [1, 1, 1] }: CutOptions): number[] {
  if (capSubmesh !== undefined) counts([capSubmesh], 'capSubmesh');
  const color = rows([capColor.length === 3 ? [...Array.from(capColor), 1] : capColor], 4, 'capColor');
  return [capSubmesh ?? -1, ...color, Number(capDepth !== undefined), ...[capDepth ?? capUv].flat()];
}

/** What only a scene's cut takes. */
export interface SceneSettings {
  /** Cuts only objects on these layers. */
  layers?: number;
  /** Moves the origin of each rigid piece to its centre of mass. */
  centerPivots?: boolean;
  /** Of a skinned mesh's pieces only the largest goes on animating, as its stump. The others become rigid. */
  dropsLimbs?: boolean;
}

export function optionNumbers(options: CutOptions & SceneSettings): Float64Array {
  const { bridge = 'short', weld = 0, contact = 0, layers = ALL_LAYERS } = options;
  const gap = typeof bridge === 'number' ? bridge : [-Infinity, 0, Infinity][choice(bridge, ['short', 'never', 'always'], 'bridge')];
  const keep = choice(options.keep, [undefined, 'front', 'back'], 'keep');
  const flag = (value: boolean | undefined) => Number(value ?? false);
  const ofScene = [layers >>> 0, flag(options.centerPivots), flag(options.dropsLimbs)];
  const cap = (options.cap ?? true) ? capNumbers(options) : [];
  return new Float64Array([flag(options.islands), flag(options.throughOnly), keep, weld, contact, gap, ...ofScene, ...cap]);
}
