// Minifies each module. Functions and classes keep their names, for stack traces.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { minifySync } from 'vite';

for (const name of readdirSync('dist', { recursive: true }).filter((path) => path.endsWith('.js'))) {
  const { code, errors } = minifySync(name, readFileSync(`dist/${name}`, 'utf8'), { compress: { target: 'es2022' }, mangle: { toplevel: false } });
  assert.deepEqual(errors, []);
  writeFileSync(`dist/${name}`, code);
}
