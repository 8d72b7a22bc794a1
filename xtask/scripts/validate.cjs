// Prints the errors that the Khronos validator finds in a glTF file, and fails if there are any.
const { readFileSync } = require('node:fs');
const process = require('node:process');
const { validateBytes } = require('gltf-validator');

validateBytes(new Uint8Array(readFileSync(process.argv[2]))).then(({ issues }) => {
  const errors = issues.messages.filter((message) => message.severity === 0);
  errors.forEach(({ pointer, message }) => process.stderr.write(`${pointer}: ${message}\n`));
  process.exitCode = errors.length === 0 ? 0 : 1;
});
