// Puts the wasm into a module of its own. No bundler, server or worker then needs to be told where a file is.
// It is compressed first, since base64 compresses badly.
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';

const wasm = gzipSync(readFileSync('dist/wasm/raw_bg.wasm'), { level: 9 });
writeFileSync('dist/wasm/bytes.js', `export default '${wasm.toString('base64')}';\n`);
writeFileSync('dist/wasm/bytes.d.ts', 'declare const bytes: string;\nexport default bytes;\n');
for (const name of ['raw_bg.wasm', 'raw_bg.wasm.d.ts']) rmSync(`dist/wasm/${name}`);
copyFileSync('../../docs/web.md', 'dist/README.md');
for (const name of ['LICENSE-MIT', 'LICENSE-APACHE']) copyFileSync(`../../${name}`, `dist/${name}`);
