// Puts each wasm into a module of its own. No bundler, server or worker then needs to be told where a file is.
// Each is compressed first, since base64 compresses badly.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';

/** Reads a file that the packages do not ship. */
function take(path) {
  const bytes = readFileSync(path);
  rmSync(path);
  return bytes;
}

function writeModule(path, value, type) {
  writeFileSync(`${path}.js`, `export default ${JSON.stringify(value)};\n`);
  writeFileSync(`${path}.d.ts`, `declare const value: ${type};\nexport default value;\n`);
}

const glue = readFileSync('dist/wasm/raw.js');
assert.ok(glue.equals(take('full/dist/raw.js')), 'the two builds of the wasm must have the same JavaScript');
// Nothing public has these, and older TypeScript libraries lack the symbol.
writeFileSync('dist/wasm/raw.d.ts', readFileSync('dist/wasm/raw.d.ts', 'utf8').replaceAll('[Symbol.dispose](): void;', ''));
const exports = createHash('sha256').update(glue).digest('hex').slice(0, 16);

for (const [folder, name] of [['dist/wasm', 'bytes'], ['full/dist', 'index']]) {
  const packed = execFileSync('xz', ['--format=lzma', '--lzma1=preset=9e,dict=2MiB,lc=4,pb=0'], { input: take(`${folder}/raw_bg.wasm`) });
  writeModule(`${folder}/${name}`, { exports, packed: packed.toString('base64') }, '{ readonly exports: string; readonly packed: string }');
}
writeModule('dist/wasm/unpack-bytes', gzipSync(take('dist/wasm/unpack_bg.wasm'), { level: 9 }).toString('base64'), 'string');
['dist/wasm/raw_bg.wasm.d.ts', 'dist/wasm/unpack_bg.wasm.d.ts', 'full/dist/raw_bg.wasm.d.ts', 'full/dist/raw.d.ts'].forEach(take);
