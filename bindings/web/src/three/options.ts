// The options of a cut in three.js.
import type { Mesh } from '../mesh.js';
import { checkNames, CUT_OPTIONS } from '../options.js';
import type { CutOptions } from '../types.js';
import type { Look } from './look.js';
import type { PieceOptions } from './piece.js';
import type { WholeOptions } from './whole.js';

export interface SliceOptions extends Omit<CutOptions, 'capSubmesh'>, PieceOptions, WholeOptions {
  /** Makes every piece of a skinned or morphed mesh rigid. */
  bake?: boolean;
  /** Cuts all the meshes as one model. A character keeps its largest piece as its `body`, and the rest come loose. */
  whole?: boolean;
}

const OF_CORE = CUT_OPTIONS.filter((name) => name !== 'capSubmesh');
export const SLICE_OPTIONS = [...OF_CORE, 'capMaterial', 'bake', 'whole', 'insides', 'clips', 'layers', 'density', 'pushSpeed', 'motion'];

/** The wasm checks its own when it cuts. These reach it only later, if at all. */
export function checkOptions(options: Pick<SliceOptions, 'density' | 'pushSpeed'> & { importance?: number }, known: string[]): void {
  checkNames(options, known);
  const { density = 1, pushSpeed = 0, importance = 1 } = options;
  if (!(density > 0 && Number.isFinite(density + pushSpeed) && importance >= 0)) {
    throw new RangeError('density must be above 0, it and pushSpeed must be finite, and importance must be 0 or more');
  }
}

export function coreOptions(options: SliceOptions, mesh?: Mesh, look?: Look): CutOptions {
  const core: Record<string, unknown> = { capSubmesh: (options.capMaterial ?? look?.capMaterial) && mesh?.capSubmesh };
  for (const name of OF_CORE) if (options[name] !== undefined) core[name] = options[name];
  return core;
}
