export { type Cut, Mesh, type Piece } from './mesh.js';
export { init, memoryBytes } from './runtime.js';
export type * from './types.js';
