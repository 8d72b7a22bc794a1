// Copies the manual and the licences into the package that is being packed, since npm leaves links out.
import { copyFileSync } from 'node:fs';
import { URL } from 'node:url';

const project = new URL('../../../', import.meta.url);
copyFileSync(new URL('docs/web.md', project), 'README.md');
for (const name of ['LICENSE-MIT', 'LICENSE-APACHE']) copyFileSync(new URL(name, project), name);
