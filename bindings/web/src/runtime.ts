import bytes from './wasm/bytes.js';
import load, { release_memory } from './wasm/raw.js';

let loading: Promise<void> | undefined;
let memory: WebAssembly.Memory | undefined;
let doubles: Float64Array = new Float64Array();

/** Compiles the WebAssembly. Await it once in each page or worker, before anything else; more calls do no harm. */
export function init(): Promise<void> {
  loading ??= (async () => {
    const text = atob(bytes);
    const binary = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) binary[at] = text.charCodeAt(at);
    const unpacked = new Blob([binary]).stream().pipeThrough(new DecompressionStream('gzip'));
    memory = (await load({ module_or_path: await new Response(unpacked).arrayBuffer() })).memory;
  })();
  return loading;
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
