// What cuts.
import { cameraNumbers, doubles, points, rows } from './arguments.js';
import { Handle, lending, made } from './handle.js';
import type { Mesh } from './mesh.js';
import { checkNames } from './options.js';
import type { AnyShape, Pattern, View } from './types.js';
import { RawShape, RawTool } from './wasm/raw.js';

/** A solid to carve with. Make it once, and place it for each cut. The ready-made ones are centred, and lie along y. */
export class Tool extends Handle<RawTool> {
  private constructor(make: () => RawTool) {
    super(made(make), 'tool');
  }

  /** From any closed mesh, concave too. */
  static from(mesh: Mesh): Tool {
    return new Tool(() => RawTool.of(mesh.raw));
  }

  static ball(radius: number): Tool {
    return new Tool(() => RawTool.ready_made(0, radius, 0, 0));
  }

  static cuboid(width: number, height: number, depth: number): Tool {
    return new Tool(() => RawTool.ready_made(1, width, height, depth));
  }

  static cylinder(radius: number, length: number): Tool {
    return new Tool(() => RawTool.ready_made(2, radius, length, 0));
  }

  /** With its tip at the top. */
  static cone(radius: number, length: number): Tool {
    return new Tool(() => RawTool.ready_made(3, radius, length, 0));
  }

  /** A cylinder of this length, with half a ball on each end. */
  static capsule(radius: number, length: number): Tool {
    return new Tool(() => RawTool.ready_made(4, radius, length, 0));
  }
}

/** A shape that is in the wasm already, as those of a tracker are. */
export class PreparedShape extends Handle<RawShape> {
  /** @internal */
  constructor(raw: RawShape) {
    super(raw, 'shape');
  }
}

/** On an image of two pixels by two. */
const onScreen = (view: View, path: ArrayLike<number>[]): Float64Array =>
  cameraNumbers(view, [2, 2], path.map((point) => (point?.length === 2 ? [1 + point[0], 1 - point[1]] : point)));

function pattern(shape: Pattern): RawShape {
  checkNames(shape, ['cells', 'seed', 'impact', 'radius', 'radial', 'grain', 'stretch']);
  const { cells, seed = 0, impact, radius, radial, grain, stretch = 4 } = shape;
  if (![cells, seed].every((number) => Number.isSafeInteger(number) && number >= 0)) throw new RangeError('cells and seed are whole numbers from 0');
  if ((impact === undefined) !== (radius === undefined) || (radial && !impact)) throw new TypeError('an impact needs a radius, and radial cracks need both');
  const center = impact ? [...points(impact), radius!, ...(radial ? points(radial) : [])] : [];
  return RawShape.pattern(cells, seed, doubles(center, 'radius'), doubles(grain ? [...points(grain), stretch] : [], 'stretch'));
}

/** @internal The caller frees it. */
export function toRaw(shape: Exclude<AnyShape, PreparedShape>): RawShape {
  if ('planes' in shape) return RawShape.planes(rows(shape.planes, 4, 'a plane'));
  if ('blade' in shape) return RawShape.blade(rows(shape.blade, 3, "a blade's corner"));
  if ('from' in shape) return RawShape.swipe(onScreen(shape, [shape.from, shape.to]));
  if ('path' in shape) return RawShape.path(onScreen(shape, shape.path), shape.kerf ?? 0);
  if ('edges' in shape) return RawShape.edges(rows(shape.edges, 6, "a stroke's edge"), shape.kerf ?? 0);
  if ('seeds' in shape) return RawShape.seeds(rows(shape.seeds, 3, 'a seed'));
  if ('cells' in shape) return pattern(shape);
  if (!('tool' in shape)) throw new TypeError('a shape has planes, a blade, the from and to of a swipe, a path, edges, a tool, seeds or cells');
  if (!(shape.tool instanceof Tool)) throw new TypeError('tool must be a Tool');
  const { at = [0, 0, 0], matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...points(at), 1] } = shape;
  return shape.tool.raw.placed(doubles(matrix, 'matrix'));
}

/** @internal */
export function withShape<Result>(shape: AnyShape, work: (raw: RawShape) => Result): Result {
  return shape instanceof PreparedShape ? work(shape.raw) : lending(toRaw(shape), work);
}
