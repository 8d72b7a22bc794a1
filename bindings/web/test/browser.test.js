import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { after, test } from 'node:test';
import { chromium } from 'playwright-core';
import { build, createServer, preview } from 'vite';

const screenshots = process.env.MESHBLADE_SCREENSHOTS ?? join(tmpdir(), 'meshblade-screenshots');
const executablePath = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium')).find(existsSync);
const quiet = ['--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync'];
const browser = await chromium.launch({
  executablePath,
  args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', ...quiet, '--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1'],
});
const local = { host: '127.0.0.1', port: 0 };
const demo = await preview({ root: 'demo', logLevel: 'error', preview: local });
mkdirSync(screenshots, { recursive: true });
after(() => Promise.all([browser.close(), demo.close()]));

async function visit(context, server, options) {
  const [page, errors] = [await browser.newPage(options), []];
  page.setDefaultTimeout(180_000);
  page.on('pageerror', (error) => errors.push(error));
  context.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(server.resolvedUrls.local[0]);
  return page;
}

const shows = (page, id, text) => page.locator(`#${id}`).filter({ hasText: text }).waitFor({ state: 'attached' });
const keep = (page, name) => page.screenshot({ path: join(screenshots, `${name}.png`) });

async function drag(page, [x0, y0, ...rest], { button = 'left', steps = rest.length > 2 ? 1 : 3 } = {}) {
  await page.mouse.move(x0, y0);
  await page.mouse.down({ button });
  for (let at = 0; at < rest.length; at += 2) await page.mouse.move(rest[at], rest[at + 1], { steps });
  await page.mouse.up({ button });
}

const drop = (page, name, bytes) =>
  page.evaluate(([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
    dispatchEvent(new DragEvent('drop', { dataTransfer }));
  }, [name, [...bytes]]);

/** The demo at half the size, which is quicker to draw with no GPU. */
async function small(context) {
  const page = await visit(context, demo, { viewport: { width: 1000, height: 620 }, deviceScaleFactor: 0.5 });
  await shows(page, 'counts', '0 pieces');
  return page;
}

const picture = (page) => page.screenshot({ clip: { x: 0, y: 130, width: 1000, height: 420 } });
const jsonOf = (glb) => JSON.parse(glb.subarray(20, 20 + glb.readUInt32LE(12)));

async function downloaded(page) {
  const [saved] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
  return readFileSync(await saved.path());
}

/** Waits until two pictures a second apart are equal. */
async function rest(page) {
  for (let [before, tries] = [Buffer.alloc(0), 0]; tries < 90; tries++) {
    await page.waitForTimeout(1000);
    const now = await picture(page);
    if (now.equals(before)) return now;
    before = now;
  }
  assert.fail('it never came to rest');
}

test('the packed tarball works in an empty Vite project: built, served, in a worker, and in Node', async (context) => {
  const root = mkdtempSync(join(tmpdir(), 'meshblade-'));
  context.after(() => rmSync(root, { recursive: true }));
  const tarball = execFileSync('npm', ['pack', '--silent', '--pack-destination', root], { encoding: 'utf8' }).trim();
  const readme = readFileSync('../../README.md', 'utf8').match(/```js\n([^`]+)```/)[1];
  const files = {
    'package.json': '{ "type": "module" }',
    'index.html': '<p id="page"></p><p id="worker"></p><script type="module" src="./main.js"></script>',
    'readme.js': `${readme}\nexport const result = \`\${hit.distance.toFixed(1)} \${pieces.map((piece) => piece.cut.isClosed)}\`;`,
    'worker.js': "import { init, Mesh } from 'meshblade'; init().then(() => postMessage(Mesh.from({ positions: [0,0,0, 1,0,0, 0,1,0] }).pick([0.2,0.2,3], [0,0,-1]).t));",
    'main.js': `import { result } from './readme.js';
      document.querySelector('#page').textContent = result;
      new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }).onmessage = (message) => (document.querySelector('#worker').textContent = message.data);`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
  execFileSync('npm', ['install', '--silent', '--no-audit', '--prefer-offline', `./${tarball}`, 'three@0.188.0'], { cwd: root });
  const wanted = '4.6 true,true';
  assert.equal((await import(join(root, 'readme.js'))).result, wanted);
  await build({ root, logLevel: 'error' });
  const servers = [await preview({ root, logLevel: 'error', preview: local }), await (await createServer({ root, logLevel: 'error', server: local })).listen()];
  context.after(() => Promise.all(servers.map((server) => server.close())));
  for (const server of servers) {
    const page = await visit(context, server);
    await Promise.all([shows(page, 'page', wanted), shows(page, 'worker', '3')]);
  }
});

test('the demo is clicked, sliced twice and downloaded, and opens its own download', async (context) => {
  const page = await visit(context, demo, { viewport: { width: 1000, height: 620 } });
  await shows(page, 'counts', '0 pieces');
  await page.mouse.click(500, 310);
  await shows(page, 'message', /^watermelon: triangle \d+, at -?0\.0\d, /);
  await keep(page, 'click');
  await drag(page, [520, 150, 480, 470]);
  await shows(page, 'message', '2 new pieces, 2 closed');
  await page.waitForTimeout(4000);
  await keep(page, 'cut');
  await drag(page, [40, 340, 960, 360]);
  await shows(page, 'message', /^([89]|1\d) new pieces, \1 closed/);
  await page.waitForTimeout(4000);
  await keep(page, 'again');

  const buffer = await downloaded(page);
  const { meshes, materials, images } = jsonOf(buffer);
  assert.ok(meshes.length >= 6 && materials.some((material) => material.name === 'cap') && images.length > 0);
  await page.setInputFiles('#file', { name: 'again.glb', mimeType: '', buffer });
  await shows(page, 'counts', /^0 pieces/);
});

test('the demo shows names as text, names a bad file, and is sliced by touch', async (context) => {
  const page = await visit(context, demo, { viewport: { width: 390, height: 720 }, hasTouch: true });
  await shows(page, 'counts', '0 pieces');
  await keep(page, 'phone');
  await drop(page, 'notes.txt', Buffer.from('not a model'));
  await shows(page, 'message', 'notes.txt cannot be opened');
  const name = '<img src=x onerror=boom()>.glb';
  await drop(page, name, readFileSync('../../samples/mug.glb'));
  await shows(page, 'message', /^$/);
  await page.touchscreen.tap(180, 350);
  await shows(page, 'message', `${name}: triangle`);
  assert.equal(await page.locator('img').count(), 0);
  const input = await page.context().newCDPSession(page);
  for (const [type, touchPoints] of [['touchStart', [{ x: 170, y: 200 }]], ['touchMove', [{ x: 180, y: 520 }]], ['touchEnd', []]]) {
    await input.send('Input.dispatchTouchEvent', { type, touchPoints });
  }
  await shows(page, 'message', '2 new pieces, 2 closed');
});

test('a stroke cuts where it goes, and a click that slips only picks', async (context) => {
  const page = await small(context);
  await drag(page, [500, 300, 507, 307]);
  await shows(page, 'message', /^watermelon: triangle/);
  await drag(page, [340, 300, 360, 150, 640, 150, 660, 300]);
  await shows(page, 'message', /^$/);
  await shows(page, 'counts', /^0 pieces/);
  await drag(page, [440, 150, 440, 330, 500, 365, 560, 330, 560, 150]);
  await shows(page, 'message', '2 new pieces, 2 closed');
});

test('pieces come to rest on the table and in view, and a download opens as it lay, with its own caps', async (context) => {
  const page = await small(context);
  await page.click('#hammer');
  await page.mouse.click(200, 340);
  await shows(page, 'message', /^1\d new pieces, 1\d closed/);
  await rest(page);
  await keep(page, 'smashed');
  const buffer = await downloaded(page);
  const { nodes, scenes, materials } = jsonOf(buffer);
  const things = scenes[0].nodes.map((at) => nodes[at]);
  for (const [x, y, z] of things.map(({ matrix }) => matrix.slice(12))) assert.ok(y >= 0 && Math.hypot(x, z) < 3.9, `a piece is at ${[x, y, z]}`);
  const isTextured = ({ extras }) => 'baseColorTexture' in materials[extras.capMaterial].pbrMetallicRoughness;
  assert.ok(things.every((thing) => isTextured(thing) === (thing.name !== 'mug')));

  await page.setInputFiles('#file', { name: 'again.glb', mimeType: '', buffer });
  await shows(page, 'counts', /^0 pieces/);
  const again = jsonOf(await downloaded(page));
  assert.deepEqual(again.scenes[0].nodes.map((at) => again.nodes[at].matrix.map((x) => Math.round(x * 1e3) + 0)), things.map(({ matrix }) => matrix.map((x) => Math.round(x * 1e3) + 0)));
});

test('the walker loses his hat and walks on, and the wall is shot and smashed', async (context) => {
  const page = await small(context);
  const counts = await page.textContent('#counts');
  await page.click('#walker');
  await page.locator('#counts').filter({ hasNotText: counts }).waitFor();
  await drag(page, [100, 190, 900, 190], { steps: 1 });
  await shows(page, 'message', /^(\d+) new pieces?, \1 closed/);
  await page.waitForTimeout(2000);
  await keep(page, 'walker');
  assert.equal(jsonOf(await downloaded(page)).skins.length, 1);

  await page.click('#wall');
  await shows(page, 'counts', /^70 pieces/);
  await page.click('#gun');
  await page.mouse.click(350, 260);
  await shows(page, 'message', /^(\d) new pieces?, \1 closed/);
  await page.click('#hammer');
  await page.mouse.click(640, 260);
  await shows(page, 'counts', /^(7[4-9]|8\d) pieces/);
  await page.waitForTimeout(3000);
  await keep(page, 'wall');
});

test('a bad file is named for what it is, and leaves the table as it was', async (context) => {
  const page = await small(context);
  const [counts, mug] = [await page.textContent('#counts'), readFileSync('../../samples/mug.glb')];
  const triangle = (lastIndex, more = {}) => {
    const data = Buffer.concat([Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0), Uint32Array.of(0, 1, lastIndex)].map((array) => Buffer.from(array.buffer)));
    return Buffer.from(JSON.stringify({
      asset: { version: '2.0' },
      buffers: [{ byteLength: 48, uri: `data:application/octet-stream;base64,${data.toString('base64')}` }],
      bufferViews: [{ buffer: 0, byteLength: 36 }, { buffer: 0, byteOffset: 36, byteLength: 12 }],
      accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3', min: [0, 0, 0], max: [1, 1, 0] }, { bufferView: 1, componentType: 5125, count: 3, type: 'SCALAR' }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1, material: 0 }] }],
      materials: [{}],
      nodes: [{ mesh: 0 }],
      scenes: [{ nodes: [0] }],
      ...more,
    }));
  };
  const draco = { extensionsUsed: ['KHR_draco_mesh_compression'], meshes: [{ primitives: [{ attributes: { POSITION: 0 }, extensions: { KHR_draco_mesh_compression: { bufferView: 0, attributes: { POSITION: 0 } } } }] }] };
  await page.route(/draco/, (route) => route.abort(), { times: 2 });
  const files = [
    [triangle(9), 'names vertex 9, and there are only 3'],
    [mug.subarray(0, mug.length / 2), 'it is cut short'],
    [Buffer.alloc(0), 'it is empty'],
    [triangle(2, { buffers: [{ byteLength: 48, uri: 'model.bin' }] }), 'it needs model.bin as well'],
    [triangle(2, draco), 'could not be fetched, so try again'],
    [triangle(2, draco), 'it is damaged'],
    [triangle(2, { nodes: [] }), 'it is damaged'],
  ];
  for (const [at, [bytes, cause]] of files.entries()) {
    await drop(page, `${at}.glb`, bytes);
    await shows(page, 'message', new RegExp(`^${at}.glb cannot be opened: .*${cause}`));
  }
  assert.equal(await page.textContent('#counts'), counts);
  const textured = { materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }], textures: [{ source: 0 }], images: [{ uri: 'skin.png' }] };
  await drop(page, 'bare.gltf', triangle(2, textured));
  await shows(page, 'message', 'its texture skin.png is not in the file');

  await page.route(/mug/, (route) => route.abort(), { times: 1 });
  await page.click('#reset');
  await shows(page, 'message', 'the mug could not be fetched');
  await page.click('#reset');
  await shows(page, 'counts', counts);
});

test('the view turns, comes back after a lost context, and is clear of text on a phone that is held sideways', async (context) => {
  const page = await small(context);
  const before = await rest(page);
  await page.evaluate(async () => {
    const canvas = document.querySelector('#view');
    const losing = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
    const event = (name) => new Promise((resolve) => canvas.addEventListener(name, () => setTimeout(resolve)));
    await Promise.all([event('webglcontextlost'), losing.loseContext()]);
    await Promise.all([event('webglcontextrestored'), losing.restoreContext()]);
  });
  assert.ok((await rest(page)).equals(before));
  await drag(page, [500, 500, 700, 500], { button: 'right' });
  assert.ok(!(await rest(page)).equals(before));
  await shows(page, 'counts', /^0 pieces/);

  await page.setViewportSize({ width: 720, height: 340 });
  const [view, header, nav] = await Promise.all(['#view', 'header', 'nav'].map((part) => page.locator(part).boundingBox()));
  assert.ok([header, nav].every(({ x, width }) => x + width <= view.x) && header.y + header.height <= nav.y);
  await keep(page, 'sideways');
});

test("Firefox gives Rust's hash", { timeout: 180_000 }, async (context) => {
  const root = mkdtempSync(join(process.cwd(), '.firefox-'));
  const text = ['portable', 'portable-tools'].map((name) => readFileSync(`../../crates/meshblade-testkit/${name}.txt`, 'utf8')).join('');
  mkdirSync(join(root, 'profile'));
  writeFileSync(join(root, 'profile/user.js'), 'user_pref("network.dns.disabled", true);');
  writeFileSync(join(root, 'index.html'), '<script type="module" src="./main.js"></script>');
  writeFileSync(join(root, 'main.js'), `import { init } from 'meshblade'; import full from 'meshblade-full'; import { toolsHashes } from '../test/portable.js';
    init(full).then(() => toolsHashes(${JSON.stringify(text)})).catch(String).then((result) => fetch('/result?' + result));`);
  await build({ root, logLevel: 'error' });
  const server = await preview({ root, logLevel: 'error', preview: local });
  const result = new Promise((resolve) => server.httpServer.prependListener('request', ({ url }) => url.startsWith('/result?') && resolve(url.slice(8))));
  const firefox = spawn('firefox-esr', ['--headless', '--no-remote', '--profile', join(root, 'profile'), server.resolvedUrls.local[0]], { stdio: 'ignore' });
  context.after(async () => {
    await Promise.all([once(firefox, 'exit'), firefox.kill(), server.close()]);
    rmSync(root, { recursive: true, maxRetries: 10 });
  });
  assert.match(await result, /^(\d+),\1$/);
});
