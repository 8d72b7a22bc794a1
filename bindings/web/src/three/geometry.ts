// From a piece's arrays to a geometry.
import { BufferAttribute, BufferGeometry, IntType } from 'three';
import type { Channel, ExportedArrays } from '../types.js';
import { type IntegerKind, morphKey } from './channels.js';
import { type Naming, UVS } from './gather.js';

type Floats = Channel<Float32Array>;

function integerAttribute({ width, values }: Floats, Kind: IntegerKind): BufferAttribute {
  const integers = new Kind(values.length / 2);
  for (let at = 0; at < integers.length; at++) integers[at] = Math.round(values[2 * at]) * 0x10000 + Math.round(values[2 * at + 1]);
  return Object.assign(new BufferAttribute(integers, width / 2), { gpuType: IntType });
}

/** three.js has four influences, and a model of rigid parts only one. */
function ofFour({ width, values }: Floats): Float32Array {
  if (width === 4) return values;
  return Float32Array.from({ length: (4 * values.length) / width }, (_, at) => (at % 4 < width ? values[(at >> 2) * width + (at % 4)] : 0));
}

/** A rigid piece has no targets, so it takes into its colours what those did to them. */
function addMorphs(geometry: BufferGeometry, arrays: ExportedArrays, naming: Naming, custom: Map<string, Floats>): void {
  const { color, position } = geometry.attributes;
  const colors = naming.morphs.map((_, target) => custom.get(morphKey('color', target)));
  naming.morphs.forEach((_, target) => custom.delete(morphKey('color', target)));
  if (!arrays.morphPositions) {
    return colors.forEach((deltas, target) => {
      const weight = naming.frozenWeights?.[target] ?? 0;
      deltas?.values.forEach((delta, at) => (color.array[Math.floor(at / deltas.width) * color.itemSize + (at % deltas.width)] += weight * delta));
    });
  }
  const ofThree = (targets: Float32Array[] = []) => targets.map((values): Floats => ({ width: 3, values }));
  for (const [kind, targets] of [['position', ofThree(arrays.morphPositions)], ['normal', ofThree(arrays.morphNormals)], ['color', colors]] as const) {
    const width = targets.find(Boolean)?.width;
    if (!width) continue;
    geometry.morphAttributes[kind] = naming.morphs.map((name, target) => {
      const deltas = targets[target] ?? { width, values: new Float32Array(width * position.count) };
      return Object.assign(new BufferAttribute(deltas.values, deltas.width), { name });
    });
  }
}

/** It has no groups yet. */
export function toGeometry(arrays: ExportedArrays, naming: Naming): BufferGeometry {
  const geometry = new BufferGeometry().setIndex(new BufferAttribute(arrays.indices, 1));
  const add = (name: string, values: Float32Array | Uint16Array | undefined, width = 4) => values && geometry.setAttribute(name, new BufferAttribute(values, width));
  add('position', arrays.positions, 3);
  add('normal', arrays.normals, 3);
  add('tangent', arrays.tangents);
  add('color', arrays.colors?.values, arrays.colors?.width);
  add('skinIndex', arrays.joints && new Uint16Array(ofFour(arrays.joints)));
  add('skinWeight', arrays.weights && ofFour(arrays.weights));
  arrays.uvs?.forEach((uvs, set) => add(UVS[set], uvs, 2));
  const custom = new Map<string, Floats>();
  arrays.custom?.forEach((channel, at) => {
    const { name, integers } = naming.custom[at];
    if (integers) geometry.setAttribute(name, integerAttribute(channel, integers));
    else custom.set(name, channel);
  });
  if (naming.morphs.length > 0) addMorphs(geometry, arrays, naming, custom);
  custom.forEach(({ values, width }, name) => add(name, values, width));
  geometry.morphTargetsRelative = true;
  return geometry;
}
