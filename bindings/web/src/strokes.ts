import { heap } from './runtime.js';
import { is_stroke } from './wasm/raw.js';

/** Whether a pointer that was pressed on one pixel, and is now on another, has gone too far to be a click. */
export function isStroke(pressed: { x: number; y: number }, now: { x: number; y: number }): boolean {
  heap();
  return is_stroke(pressed.x, pressed.y, now.x, now.y);
}
