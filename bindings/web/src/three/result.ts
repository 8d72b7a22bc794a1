// What a cut gives.
import { type Matrix4, Vector3 } from 'three';
import type { Bond, Findings, Outline, Report } from '../types.js';
import type { Piece } from './piece.js';

/** The loose pieces, placed in the world, with what else the cut found. */
export type Cut = Piece[] & Details;

export interface Details {
  /** False for a miss. A wound in a character, for one, gives no loose piece. */
  readonly isCut: boolean;
  /** What is left of a character that was cut whole. It is in the character already. */
  readonly body: Piece | undefined;
  /** In the world. */
  readonly outlines: Outline[];
  readonly report: Report;
  /** After a shatter, between places in this list. */
  readonly bonds: Bond[];
}

/** The cut of one solid or model. */
export interface Outcome extends Findings {
  /** In the order that the bonds count, with any body. */
  pieces: Piece[];
  body?: Piece;
  toWorld: Matrix4;
}

const point = new Vector3();

function inWorld({ outlines, toWorld }: Outcome): Outline[] {
  for (const { points } of outlines) {
    for (let at = 0; at < points.length; at += 3) {
      point.set(points[at], points[at + 1], points[at + 2]).applyMatrix4(toWorld);
      points[at] = point.x;
      points[at + 1] = point.y;
      points[at + 2] = point.z;
    }
  }
  return outlines;
}

/** The further fields are not enumerable, so that the list is like any other. */
export function toCut(pieces: Piece[], outcomes: Outcome[]): Cut {
  const [report, bonds] = [{ capped: 0, bridged: 0, open: 0, forcedEars: 0 }, [] as Bond[]];
  const places = new Map(outcomes.some((outcome) => outcome.bonds.length > 0) ? pieces.map((piece, at) => [piece, at]) : []);
  for (const outcome of outcomes) {
    for (const name of Object.keys(report) as (keyof Report)[]) report[name] += outcome.report[name];
    for (const bond of outcome.bonds) {
      const [first, second] = bond.pieces.map((at) => places.get(outcome.pieces[at]));
      if (first !== undefined && second !== undefined) bonds.push({ ...bond, pieces: [first, second] });
    }
  }
  const fields = { isCut: outcomes.length > 0, body: outcomes.find((outcome) => outcome.body)?.body, outlines: outcomes.flatMap(inWorld), report, bonds };
  for (const [name, value] of Object.entries(fields)) Object.defineProperty(pieces, name, { value, writable: true, configurable: true });
  return pieces as Cut;
}
