// Names of options. A misspelt one is an error. One that is like no option may be the caller's own, so it only warns.
import type { CutOptions } from './types.js';

export const CUT_OPTIONS = [
  'islands', 'cap', 'capUv', 'capDepth', 'capSubmesh', 'capColor', 'keep', 'throughOnly', 'weld', 'contact', 'bridge',
] as const satisfies (keyof CutOptions)[];

const warned = new Set<string>();
const letters = (name: string): string => name.toLowerCase().replace(/[_-]/g, '');

/** Whether so many letters that are added, dropped, changed or swapped make one word the other. */
function isWithin(edits: number, a: string, b: string): boolean {
  if (a === b) return true;
  if (a[0] === b[0]) return isWithin(edits, a.slice(1), b.slice(1));
  const skips = [[1, 0], [0, 1], [1, 1], ...(a[0] === b[1] && a[1] === b[0] ? [[2, 2]] : [])];
  return edits > 0 && skips.some(([ofA, ofB]) => isWithin(edits - 1, a.slice(ofA), b.slice(ofB)));
}

export function checkNames(options: object, known: readonly string[]): void {
  for (const name of Object.keys(options)) {
    if (known.includes(name)) continue;
    const meant = known.find((option) => isWithin(option.length > 5 ? 2 : 1, letters(name), letters(option)));
    if (meant) throw new TypeError(`there is no option "${name}": did you mean "${meant}"?`);
    if (!warned.has(name)) console.warn(`meshblade ignores "${name}"; the options are ${known.join(', ')}`);
    warned.add(name);
  }
}
