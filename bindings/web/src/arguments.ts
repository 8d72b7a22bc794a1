// From the public types to the flat numbers that the wasm takes.
import type { CutOptions, MeshArrays, Shape } from './types.js';

/** An array's name in `MeshArrays`, its place there if that is a list, its kind in the wasm, and its width. */
export type Slot = [name: keyof MeshArrays, index: number | undefined, kind: number, width: number];

/** In the order of the wasm's kinds. A width of 0 comes with the array. */
const KINDS = [
  ['positions', 3], ['normals', 3], ['tangents', 4], ['uvs', 2], ['colors', 0], ['custom', 0],
  ['joints', 0], ['weights', 0], ['morphPositions', 3], ['morphNormals', 3],
] as const;
const LISTS = { uvs: 256, custom: 256, morphPositions: 65536, morphNormals: 65536 } as Record<string, number | undefined>;

export const isChannel = ([, , kind]: Slot): boolean => KINDS[kind][1] === 0;

export function numbers<T>(Kind: { from(values: ArrayLike<number>): T }, values: unknown, name: string): T {
  const list = values as ArrayLike<number> | null | undefined;
  if (typeof list?.length !== 'number' || (list.length > 0 && typeof list[0] !== 'number')) {
    throw new TypeError(`${name} must be a flat array of numbers`);
  }
  return values instanceof (Kind as unknown as new () => unknown) ? (values as T) : Kind.from(list);
}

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
      yield [[name, most ? index : undefined, kind, width || (entry?.width ?? 0)], values];
    }
  }
}

export function choice<T extends string | undefined>(value: T, choices: readonly T[], name: string): number {
  if (!choices.includes(value)) throw new RangeError(`${name} is one of ${choices.filter(Boolean).join(', ')}, and not ${value}`);
  return choices.indexOf(value);
}

function rows(list: ArrayLike<number>[], width: number, name: string): number[] {
  if (list.some((row) => row?.length !== width)) throw new TypeError(`${name} has ${width} numbers`);
  return list.flatMap((row) => Array.from(row));
}

export function shapeNumbers(shape: Shape): [kind: number, numbers: number[]] {
  if ('planes' in shape) return [0, rows(shape.planes, 4, 'a plane')];
  if ('blade' in shape) return [1, rows(shape.blade, 3, "a blade's corner")];
  if (!('from' in shape)) throw new TypeError('a shape has planes, a blade, or the from and to of a swipe');
  const depth = choice(shape.depth ?? 'webgl', ['webgl', 'webgpu', 'reversed'], 'depth');
  return [2, [...rows([shape.from, shape.to], 2, "a swipe's end"), depth, ...rows([shape.view, shape.projection], 16, 'a matrix')]];
}

export function optionNumbers({ bridge = 'short', capUv = [0, 0, 1, 1], ...options }: CutOptions): number[] {
  const gap = typeof bridge === 'number' ? bridge : [-Infinity, 0, Infinity][choice(bridge, ['short', 'never', 'always'], 'bridge')];
  const switches = [options.islands ?? false, options.cap ?? true, options.throughOnly ?? false].map(Number);
  return [...switches, choice(options.keep, [undefined, 'front', 'back'], 'keep'), options.weld ?? 0, options.contact ?? 0, gap, ...[capUv].flat()];
}
