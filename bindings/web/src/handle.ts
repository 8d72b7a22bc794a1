// Ownership of the wasm's memory.
import { heap } from './runtime.js';

interface Raw {
  free(): void;
}

function free(raw: Raw | undefined): void {
  try {
    raw?.free();
  } catch {
    // A call that trapped never gave back its borrow, so that memory cannot be freed.
  }
}

/** Something that holds wasm memory until `dispose()`. */
export class Handle<Held extends Raw> {
  #raw: Held | undefined;
  readonly #noun: string;

  /** @internal */
  constructor(raw: Held, noun: string) {
    this.#raw = raw;
    this.#noun = noun;
  }

  /** @internal */
  get raw(): Held {
    if (!this.#raw) throw new Error(`the ${this.#noun} has been disposed of`);
    return this.#raw;
  }

  /** Frees its wasm memory, once nothing else shares it. */
  dispose(): void {
    free(this.#raw);
    this.#raw = undefined;
  }
}

/** @internal Makes something in the wasm, which must be loaded. */
export function made<T>(make: () => T): T {
  heap();
  return make();
}

/** @internal Lends something of the wasm's, and then frees it. */
export function lending<Held extends Raw, Result>(raw: Held, work: (raw: Held) => Result): Result {
  try {
    return work(raw);
  } finally {
    free(raw);
  }
}
