// Runs a Rust program that was built for wasm32-unknown-unknown. A panic traps, and so fails this script.
import { readFile } from 'node:fs/promises';
import process from 'node:process';

const { instance } = await WebAssembly.instantiate(await readFile(process.argv[2]));
process.exitCode = instance.exports.main(0, 0);
