// Between BufferGeometry and flat arrays.
import { BufferAttribute, BufferGeometry, type InterleavedBufferAttribute } from 'three';
import type { Channel, ExportedArrays, MeshArrays } from '../types.js';

export type Attribute = BufferAttribute | InterleavedBufferAttribute;

/** A stretch of one geometry's corners that is drawn with one of its mesh's materials, or with none. */
export interface Stretch {
  geometry: number;
  start: number;
  end: number;
  materialIndex: number | undefined;
}

/** What a piece's arrays do not say of its geometry. */
export interface Naming {
  custom: string[];
  morphs: (string | undefined)[];
}

const UVS = ['uv', 'uv1', 'uv2', 'uv3'];
const KNOWN = ['position', 'normal', 'tangent', 'color', 'skinIndex', 'skinWeight', ...UVS];

export const cornerCount = (geometry: BufferGeometry): number => (geometry.index ?? geometry.attributes.position)?.count ?? 0;

/** The whole triangles, parted wherever a group starts or ends. `drawn` keeps to the draw range. */
export function stretchesOf(geometry: BufferGeometry, place: number, drawn: boolean): Stretch[] {
  const { groups, drawRange } = geometry;
  const [first, last] = drawn ? [drawRange.start, Math.min(drawRange.start + drawRange.count, cornerCount(geometry))] : [0, cornerCount(geometry)];
  const marks = [first, last, ...groups.flatMap((group) => [group.start, group.start + group.count])];
  const ends = [...new Set(marks.map((mark) => Math.floor(Math.max(0, Math.min(Math.max(mark, first), last)) / 3) * 3))].sort((a, b) => a - b);
  return ends.slice(1).map((end, at) => {
    const group = groups.find((candidate) => candidate.start <= ends[at] && ends[at] < candidate.start + candidate.count);
    return { geometry: place, start: ends[at], end, materialIndex: group && (group.materialIndex ?? 0) };
  });
}

/** Getters decode interleaved, normalised and half-float attributes. */
function copy(from: Attribute, to: Float32Array, width: number): void {
  const count = Math.min(from.count, to.length / width);
  if (from instanceof BufferAttribute && from.array instanceof Float32Array && from.itemSize === width) {
    return to.set(from.array.subarray(0, count * width));
  }
  const getters = [from.getX, from.getY, from.getZ, from.getW];
  for (let k = 0; k < Math.min(from.itemSize, width); k++) {
    for (let at = 0; at < count; at++) to[at * width + k] = k < 4 ? getters[k].call(from, at) : from.getComponent(at, k);
  }
}

/** The geometries one after another. Vertices that lack an attribute get zeros, or white. */
export function gather(geometries: BufferGeometry[], stretches: Stretch[]): [MeshArrays, Naming] {
  const starts = [0];
  for (const geometry of geometries) starts.push(starts.at(-1)! + geometry.attributes.position.count);
  const channel = (find: (geometry: BufferGeometry) => Attribute | undefined, width?: number, filler = 0): Channel<Float32Array> => {
    width ??= Math.max(...geometries.map((geometry) => find(geometry)?.itemSize ?? 0));
    const values = new Float32Array(starts.at(-1)! * width).fill(filler);
    geometries.map(find).forEach((attribute, at) => attribute && copy(attribute, values.subarray(starts[at] * width, starts[at + 1] * width), width));
    return { width, values };
  };
  const isPerVertex = ([, attribute]: [string, Attribute]) => !('isInstancedBufferAttribute' in attribute) && attribute.itemSize <= 16;
  const names = new Set(geometries.flatMap((geometry) => Object.entries(geometry.attributes).filter(isPerVertex).map(([name]) => name)));
  // Caps need normals and UVs, whatever the mesh has.
  names.add('normal').add('uv');
  const named = (name: string, width?: number, filler?: number) => (names.has(name) ? channel((geometry) => geometry.attributes[name], width, filler) : undefined);
  const morphs = (name: 'position' | 'normal') =>
    geometries[0].morphAttributes[name]?.map((_, target) => {
      const { values } = channel((geometry) => geometry.morphAttributes[name]?.[target], 3);
      const base = geometries[0].morphTargetsRelative ? undefined : named(name, 3)!.values;
      return base ? values.map((value, at) => value - base[at]) : values;
    });

  const indices = new Uint32Array(stretches.reduce((sum, stretch) => sum + stretch.end - stretch.start, 0));
  let filled = 0;
  for (const { geometry, start, end } of stretches) {
    const [given, shift] = [geometries[geometry].index?.array, starts[geometry]];
    for (let at = start; at < end; at++) indices[filled++] = shift + (given ? given[at] : at);
  }
  const custom = [...names].filter((name) => !KNOWN.includes(name));
  const arrays: MeshArrays = {
    indices,
    submeshes: stretches.map((stretch) => (stretch.end - stretch.start) / 3),
    positions: named('position', 3)?.values ?? [],
    normals: named('normal', 3)?.values,
    tangents: named('tangent', 4)?.values,
    uvs: UVS.map((name) => named(name, 2)?.values),
    colors: named('color', undefined, 1),
    custom: custom.map((name) => named(name)!),
    joints: named('skinIndex', 4),
    weights: named('skinWeight', 4),
    morphPositions: morphs('position'),
    morphNormals: morphs('normal'),
  };
  return [arrays, { custom, morphs: geometries[0].morphAttributes.position?.map((target) => target.name) ?? [] }];
}

/** Submeshes in a row that have one material get one group, whose material has the first one's number. */
export function toGeometry(arrays: ExportedArrays, naming: Naming, materials: unknown[]): BufferGeometry {
  const geometry = new BufferGeometry().setIndex(new BufferAttribute(arrays.indices, 1));
  const add = (name: string, values: Float32Array | Uint16Array | undefined, width = 4) => values && geometry.setAttribute(name, new BufferAttribute(values, width));
  add('position', arrays.positions, 3);
  add('normal', arrays.normals, 3);
  add('tangent', arrays.tangents);
  add('color', arrays.colors?.values, arrays.colors?.width);
  add('skinIndex', arrays.joints && new Uint16Array(arrays.joints.values));
  add('skinWeight', arrays.weights?.values);
  arrays.uvs?.forEach((uvs, set) => add(UVS[set], uvs, 2));
  arrays.custom?.forEach((channel, at) => add(naming.custom[at], channel.values, channel.width));
  for (const [name, targets] of [['position', arrays.morphPositions], ['normal', arrays.morphNormals]] as const) {
    if (targets) geometry.morphAttributes[name] = targets.map((deltas, at) => Object.assign(new BufferAttribute(deltas, 3), { name: naming.morphs[at] ?? '' }));
  }
  geometry.morphTargetsRelative = true;
  let start = 0;
  arrays.submeshes.forEach((triangles, submesh) => {
    const last = geometry.groups.at(-1);
    if (last && last.start + last.count === start && materials[last.materialIndex!] === materials[submesh]) last.count += 3 * triangles;
    else if (triangles > 0 && materials[submesh]) geometry.addGroup(start, 3 * triangles, submesh);
    start += 3 * triangles;
  });
  return geometry;
}
