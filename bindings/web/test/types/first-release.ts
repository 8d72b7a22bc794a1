// A program for the first release, which must go on passing the type checker.
import type { Cut, Shape } from 'meshblade';
import { type Piece, slice } from 'meshblade/three';
import { Mesh, Plane } from 'three';

let pieces = slice(new Mesh(), new Plane(), { bake: true });
pieces = pieces.filter((piece) => piece.cut.isClosed);
export const origin: Piece['cut'] = { ...pieces[0].cut };
export const miss: Cut = { pieces: [], outlines: [], report: { capped: 0, bridged: 0, open: 0, forcedEars: 0 } };
export const start = (shape: Shape): ArrayLike<number> => ('planes' in shape ? shape.planes[0] : 'blade' in shape ? shape.blade[0] : shape.from);
