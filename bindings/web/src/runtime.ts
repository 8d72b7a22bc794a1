import small from './wasm/bytes.js';
import load, { release_memory } from './wasm/raw.js';
import unpacker from './wasm/unpack-bytes.js';
import loadUnpacker, { unpack } from './wasm/unpack.js';

/** The WebAssembly, as the package `meshblade-full` exports it. */
export interface Build {
  readonly exports: string;
  readonly packed: string;
}

let started: { build: Build; loading: Promise<void> } | undefined;
let memory: WebAssembly.Memory | undefined;
let doubles: Float64Array = new Float64Array();

function fromBase64(encoded: string): Uint8Array<ArrayBuffer> {
  const text = atob(encoded);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

async function compile({ packed }: Build): Promise<void> {
  const inflated = new Blob([fromBase64(unpacker)]).stream().pipeThrough(new DecompressionStream('gzip'));
  await loadUnpacker({ module_or_path: await new Response(inflated).arrayBuffer() });
  memory = (await load({ module_or_path: unpack(fromBase64(packed)) as Uint8Array<ArrayBuffer> })).memory;
}

/**
 * Compiles the WebAssembly. Await it once in each page or worker, before anything else; more calls do no harm.
 * For tools, curved strokes, shatters, concave colliders, queries and saves, pass what `meshblade-full` exports.
 */
export function init(): Promise<void>;
export function init(full: Build): Promise<void>;
export async function init(full?: Build): Promise<void> {
  // It may be some event's handler, whose argument means nothing here.
  const build = typeof full?.packed === 'string' ? full : undefined;
  if (build && build.exports !== small.exports) throw new Error('meshblade and meshblade-full must have the same version');
  if (build && started && started.build !== build) throw new Error('init(full) must come before any other init()');
  started ??= { build: build ?? small, loading: compile(build ?? small) };
  await started.loading;
}

/** @internal */
export function heap(): ArrayBufferLike {
  if (!memory) throw new Error('meshblade is not loaded: await init() first');
  return memory.buffer;
}

/** @internal The whole memory. A view has no length once the memory has grown. */
export function heapDoubles(): Float64Array {
  return doubles.length > 0 ? doubles : (doubles = new Float64Array(heap()));
}

/** Frees what is kept to make later cuts and exports quick, so that new meshes can use that memory. */
export function releaseMemory(): void {
  if (memory) release_memory();
}

/** The size of the WebAssembly memory. It never shrinks, but what is disposed is used again. */
export function memoryBytes(): number {
  return heap().byteLength;
}
