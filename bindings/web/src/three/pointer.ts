// A mouse, pen or finger on an element.
import type { Vector2Like } from 'three';
import type { Size } from './search.js';

/** Reports where the first pointer that goes down is, and when it lifts. Returns a function that stops it. */
export function followPointer(element: HTMLElement, onMove: (pixel: Vector2Like, size: Size, seconds: number) => void, onLift: () => void): () => void {
  const stop = new AbortController();
  let last: PointerEvent | undefined;
  const report = (event: PointerEvent) => {
    const area = element.getBoundingClientRect();
    const seconds = Math.max(event.timeStamp - (last ?? event).timeStamp, 0) / 1000;
    last = event;
    onMove({ x: event.clientX - area.left, y: event.clientY - area.top }, area, seconds);
  };
  const handlers: Record<string, (event: PointerEvent) => void> = {
    pointerdown(event) {
      if (last || event.button !== 0) return;
      element.setPointerCapture(event.pointerId);
      report(event);
    },
    pointermove(event) {
      if (event.pointerId === last?.pointerId && (event.clientX !== last.clientX || event.clientY !== last.clientY)) report(event);
    },
    lostpointercapture(event) {
      if (event.pointerId !== last?.pointerId) return;
      last = undefined;
      onLift();
    },
  };
  for (const [name, handle] of Object.entries(handlers)) element.addEventListener(name, handle as EventListener, { signal: stop.signal });
  const { touchAction } = element.style;
  element.style.touchAction = 'none';
  return () => {
    stop.abort();
    element.style.touchAction = touchAction;
  };
}
