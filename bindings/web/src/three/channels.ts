// One geometry as flat arrays of floats, with what three.js would make up for it when it draws.
import { BufferAttribute, BufferGeometry, type InterleavedBufferAttribute, IntType } from 'three';
import type { Channel } from '../types.js';
import type { Stretch } from './stretches.js';

export type Attribute = BufferAttribute | InterleavedBufferAttribute;
export type IntegerKind = { new (length: number): Int32Array | Uint32Array | Int16Array | Uint16Array | Int8Array | Uint8Array };

export interface Values extends Channel<Float32Array> {
  /** For an attribute that shaders read as integers. Each of those is two floats: its high and low 16 bits. */
  integers?: IntegerKind;
}

export interface Flat {
  vertexCount: number;
  indices: Uint32Array;
  /** By an attribute's name, or `morphKey`. Morph targets are relative. */
  channels: Map<string, Values>;
}

export const MORPHED = ['position', 'normal', 'color'] as const;
export const morphKey = (name: string, target: number): string => `${name} of morph target ${target}`;
export const morphCount = ({ morphAttributes }: BufferGeometry): number => Math.max(...MORPHED.map((name) => morphAttributes[name]?.length ?? 0));

const WIDTHS: Record<string, number | undefined> = { position: 3, normal: 3, tangent: 4, skinIndex: 4, skinWeight: 4, uv: 2, uv1: 2, uv2: 2, uv3: 2 };
export const isCustom = (name: string): boolean => !Object.hasOwn(WIDTHS, name) && name !== 'color';

function isInteger(attribute: Attribute): boolean {
  return attribute.array instanceof Int32Array || attribute.array instanceof Uint32Array || (attribute as BufferAttribute).gpuType === IntType;
}

/** Getters decode interleaved, normalised and half-float attributes. The result may share the attribute's array. */
function decode(name: string, from: Attribute, count: number, width = from.itemSize): Values {
  if (from.count < count) throw new RangeError(`its ${name} has ${from.count} entries, for ${count} vertices`);
  if (from instanceof BufferAttribute && from.array instanceof Float32Array && from.itemSize === width) {
    return { width, values: from.array.subarray(0, count * width) };
  }
  const [values, getters] = [new Float32Array(count * width), [from.getX, from.getY, from.getZ, from.getW]];
  for (let k = 0; k < Math.min(from.itemSize, width); k++) {
    for (let at = 0; at < count; at++) values[at * width + k] = k < 4 ? getters[k].call(from, at) : from.getComponent(at, k);
  }
  return { width, values };
}

function decodeIntegers(name: string, from: Attribute, count: number): Values {
  const { width } = decode(name, from, count);
  const values = new Float32Array(2 * count * width);
  for (let at = 0; at < count * width; at++) {
    const integer = from.getComponent(Math.floor(at / width), at % width);
    [values[2 * at], values[2 * at + 1]] = [integer >> 16, integer & 0xffff];
  }
  return { width: 2 * width, values, integers: from.array.constructor as IntegerKind };
}

function indicesOf({ index, attributes }: BufferGeometry, stretches: Stretch[]): Uint32Array {
  const [indices, { count }] = [new Uint32Array(stretches.reduce((sum, { start, end }) => sum + end - start, 0)), attributes.position];
  let filled = 0;
  for (const { start, end } of stretches) {
    for (let at = start; at < end; at++) {
      const vertex = (indices[filled++] = index ? index.array[at] : at);
      if (vertex >= count) throw new RangeError(`its index ${at} names vertex ${vertex}, and there are only ${count}`);
    }
  }
  return indices;
}

/** The geometry's morph targets are numbered from `firstMorph`, and each moves positions, if only by nothing. */
export function flatten(geometry: BufferGeometry, stretches: Stretch[], firstMorph: number): Flat {
  const [vertexCount, channels] = [geometry.attributes.position.count, new Map<string, Values>()];
  for (const [name, attribute] of Object.entries(geometry.attributes)) {
    if ('isInstancedBufferAttribute' in attribute || attribute.itemSize > 16) continue;
    const isWhole = isCustom(name) && attribute.itemSize <= 4 && isInteger(attribute);
    channels.set(name, isWhole ? decodeIntegers(name, attribute, vertexCount) : decode(name, attribute, vertexCount, WIDTHS[name]));
  }
  for (let target = 0, count = morphCount(geometry); target < count; target++) {
    for (const name of MORPHED) {
      const [base, attribute] = [channels.get(name), geometry.morphAttributes[name]?.[target]];
      if (!base || (!attribute && name !== 'position')) continue;
      let values = attribute ? decode(morphKey(name, target), attribute, vertexCount, base.width).values : new Float32Array(3 * vertexCount);
      if (attribute && !geometry.morphTargetsRelative) values = values.map((value, at) => (at % base.width < attribute.itemSize ? value - base.values[at] : 0));
      channels.set(morphKey(name, firstMorph + target), { width: base.width, values });
    }
  }
  return { vertexCount, indices: indicesOf(geometry, stretches), channels };
}

/** A triangle is drawn with the integers of its last corner. */
const lastCorner = (corner: number): number => corner - (corner % 3) + 2;

function hasMixedIntegers({ indices, channels }: Flat): boolean {
  const differ = ({ width, values }: Values, a: number, b: number) => values.subarray(a * width, (a + 1) * width).some((value, k) => value !== values[b * width + k]);
  return [...channels.values()].some((channel) => channel.integers && indices.some((vertex, corner) => differ(channel, vertex, indices[lastCorner(corner)])));
}

/** With a vertex for each corner. */
function unshared({ indices, channels }: Flat): Flat {
  const spread = (channel: Values): Values => {
    const [{ width }, values] = [channel, new Float32Array(indices.length * channel.width)];
    for (let corner = 0; corner < indices.length; corner++) {
      const first = width * indices[channel.integers ? lastCorner(corner) : corner];
      for (let k = 0; k < width; k++) values[corner * width + k] = channel.values[first + k];
    }
    return { ...channel, values };
  };
  const spreadChannels = new Map([...channels].map(([name, channel]) => [name, spread(channel)]));
  return { vertexCount: indices.length, indices: indices.map((_, corner) => corner), channels: spreadChannels };
}

/** Has three.js compute an attribute from the others. */
function derive({ indices, channels }: Flat, name: 'normal' | 'tangent'): void {
  const geometry = new BufferGeometry().setIndex(new BufferAttribute(indices, 1));
  for (const [given, { values, width }] of channels) geometry.setAttribute(given, new BufferAttribute(values, width));
  if (name === 'normal') geometry.computeVertexNormals();
  else geometry.computeTangents();
  channels.set(name, decode(name, geometry.attributes[name], geometry.attributes.position.count));
}

export const isComplete = (flat: Flat): boolean => flat.channels.has('normal') && !hasMixedIntegers(flat);

/**
 * Ready to be cut. Caps need normals and UVs, and what has no normals is drawn flat. A piece has tangents everywhere or
 * nowhere. Integers cannot be blended, so each triangle gets one value.
 */
export function completed(given: Flat, needsTangents: boolean): Flat {
  const flat = isComplete(given) ? given : unshared(given);
  if (!flat.channels.has('uv')) flat.channels.set('uv', { width: 2, values: new Float32Array(2 * flat.vertexCount) });
  if (!flat.channels.has('normal')) derive(flat, 'normal');
  if (needsTangents && !flat.channels.has('tangent')) derive(flat, 'tangent');
  return flat;
}
