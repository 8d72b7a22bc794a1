import RAPIER from '@dimforge/rapier3d-compat';
import { init, installRaycast } from 'meshblade/three';
import { download, type Model, read } from './files.js';
import { Pointer } from './pointer.js';
import { Stage } from './stage.js';
import { meshesOf, Table } from './table.js';

const SAMPLES = [
  ['watermelon', new URL('../../../samples/watermelon.glb', import.meta.url), 2.3, 0],
  ['mug', new URL('../../../samples/mug.glb', import.meta.url), 1.4, -2.45],
  ['geode', new URL('../../../samples/geode.glb', import.meta.url), 1.4, 2.45],
] as const;

const element = <T extends Element = HTMLElement>(id: string) => document.querySelector<T>(`#${id}`)!;
const say = (text: string) => (element('message').textContent = text);

async function reporting(what: string, work: () => Promise<void> | void): Promise<void> {
  try {
    await work();
  } catch (error) {
    say(`${what}: ${error instanceof Error ? error.message : error}`);
  }
}

async function start(): Promise<void> {
  await Promise.all([init(), RAPIER.init()]);
  installRaycast();
  const [stage, table] = [new Stage(element<HTMLCanvasElement>('view')), new Table()];
  stage.scene.add(table.group);
  let lastCut = '';
  const pointer = new Pointer(stage, table.group, element<SVGElement>('trail'), {
    onClick(hit) {
      const thing = hit && table.things.find((candidate) => candidate.object.getObjectById(hit.object.id));
      say(hit && thing ? `${thing.name}: triangle ${hit.faceIndex}, at ${hit.point.toArray().map((coordinate) => coordinate.toFixed(2)).join(', ')}` : '');
    },
    onSwipe: (swipe) =>
      reporting('The cut failed', () => {
        const [pieces, taken] = table.cut(swipe);
        if (pieces.length > 0) lastCut = ` · last cut ${taken.toFixed(1)} ms`;
        say(pieces.length > 0 ? `${pieces.length} new pieces, ${pieces.filter((piece) => piece.cut.isClosed).length} closed` : '');
      }),
  });
  const lay = (models: Model[]) => {
    table.things.forEach((thing) => table.remove(thing));
    models.forEach(({ object, name, cap }) => table.place(object, name, cap));
    pointer.unmark();
    say('');
  };

  const samples = await Promise.all(SAMPLES.map(async ([name, url, size, x]) => read(name, await (await fetch(url)).arrayBuffer(), size, x)));
  const open = (file: File | undefined) => file && reporting(`${file.name} cannot be opened as a GLB`, async () => lay([await read(file.name, await file.arrayBuffer(), 3, 0)]));
  const chooser = element<HTMLInputElement>('file');
  chooser.onchange = () => open(chooser.files?.[0])?.then(() => (chooser.value = ''));
  element('open').onclick = () => chooser.click();
  element('reset').onclick = () => lay(samples);
  element('download').onclick = () => reporting('The download failed', () => download(table.group));
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => {
    event.preventDefault();
    void open(event.dataTransfer?.files[0]);
  });
  lay(samples);

  let before = performance.now();
  stage.renderer.setAnimationLoop((now) => {
    stage.isStale = table.advance(Math.max(now - before, 0) / 1000) || stage.isStale;
    before = now;
    pointer.update();
    if (stage.isStale) {
      const corners = meshesOf(table.group).reduce((sum, { geometry }) => sum + (geometry.index ?? geometry.attributes.position).count, 0);
      const pieces = table.things.filter((thing) => thing.volume !== undefined).length;
      element('counts').textContent = `${pieces} pieces · ${Math.floor(corners / 3).toLocaleString('en')} triangles${lastCut}`;
    }
    stage.draw();
  });
}

void reporting('The demo could not start', start);
