export { type Cut, Mesh, type Piece } from './mesh.js';
export { init, memoryBytes, releaseMemory } from './runtime.js';
export { isStroke } from './strokes.js';
export type * from './types.js';
