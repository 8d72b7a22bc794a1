import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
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

async function drag(page, [x0, y0, x1, y1]) {
  await page.mouse.move(x0, y0);
  await page.mouse.down();
  await page.mouse.move(x1, y1, { steps: 3 });
  await page.mouse.up();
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

  const [saved] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
  const buffer = readFileSync(await saved.path());
  const { meshes, materials, images } = JSON.parse(buffer.subarray(20, 20 + buffer.readUInt32LE(12)));
  assert.ok(meshes.length >= 6 && materials.some((material) => material.name === 'cap') && images.length > 0);
  await page.setInputFiles('#file', { name: 'again.glb', mimeType: '', buffer });
  await shows(page, 'counts', /^0 pieces/);
});

test('the demo shows names as text, names a bad file, and is sliced by touch', async (context) => {
  const page = await visit(context, demo, { viewport: { width: 390, height: 720 }, hasTouch: true });
  await shows(page, 'counts', '0 pieces');
  await keep(page, 'phone');
  const drop = (name, bytes) =>
    page.evaluate(([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      dispatchEvent(new DragEvent('drop', { dataTransfer }));
    }, [name, [...bytes]]);
  await drop('notes.txt', Buffer.from('not a model'));
  await shows(page, 'message', 'notes.txt cannot be opened');
  const name = '<img src=x onerror=boom()>.glb';
  await drop(name, readFileSync('../../samples/mug.glb'));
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
