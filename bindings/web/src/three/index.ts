export { init } from '../runtime.js';
export { isStroke } from '../strokes.js';
export { hull } from './cache.js';
export { installRaycast, raycast } from './raycast.js';
export { type Blade, type Piece, slice, type SliceOptions, type Swipe } from './slice.js';
