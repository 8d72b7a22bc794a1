import RAPIER from '@dimforge/rapier3d-compat';
import full from 'meshblade-full';
import { init, installRaycast } from 'meshblade/three';
import { download, type Opened, read } from './files.js';
import { Game, MOST_PIECES, Tally } from './game.js';
import { meshesOf, type Model } from './model.js';
import { Pointer } from './pointer.js';
import { Stage } from './stage.js';
import { walker } from './walker.js';
import { wall } from './wall.js';

const SAMPLES = [
  ['watermelon', new URL('../../../samples/watermelon.glb', import.meta.url), 2.3, 0],
  ['mug', new URL('../../../samples/mug.glb', import.meta.url), 1.4, -2.45],
  ['geode', new URL('../../../samples/geode.glb', import.meta.url), 1.4, 2.45],
] as const;

const HINTS = { sword: 'Draw any stroke to slice. Click to pick.', gun: 'Click to shoot a hole.', hammer: 'Click to smash.' };
type Weapon = keyof typeof HINTS;

const element = <T extends Element = HTMLElement>(id: string) => document.querySelector<T>(`#${id}`)!;
const say = (text: string) => (element('message').textContent = text);
const counted = (count: number, what: string) => `${count.toLocaleString('en')} ${what}${count === 1 ? '' : 's'}`;

async function reporting(what: string, work: () => Promise<void> | void): Promise<void> {
  try {
    await work();
  } catch (error) {
    say(`${what}: ${error instanceof Error ? error.message : 'the cause is unknown'}`);
  }
}

async function samples(): Promise<Opened> {
  const fetched = SAMPLES.map(async ([name, url, size, x]) => {
    const response = await fetch(url).catch(() => undefined);
    if (!response?.ok) throw new Error(`the ${name} could not be fetched, so press Table to try again`);
    return (await read(name, await response.arrayBuffer(), size, x)).models;
  });
  return { models: (await Promise.all(fetched)).flat(), warning: '' };
}

function describe({ pieces, cleared, isCut }: Tally): string {
  const made = pieces.length > 0 ? `${counted(pieces.length, 'new piece')}, ${pieces.filter((piece) => piece.cut.isClosed).length} closed` : isCut ? 'A wound' : '';
  return cleared > 0 ? `${made}. Cleared away ${counted(cleared, 'crumb')}: the table holds the ${MOST_PIECES} largest, and no dust` : made;
}

/** The page's buttons and text, joined to the game. */
class Page {
  readonly #stage = new Stage(element<HTMLCanvasElement>('view'));
  readonly #game = new Game();
  readonly #pointer: Pointer;
  #weapon: Weapon = 'sword';
  #lastCut = '';
  /** Only the latest choice is laid, however long earlier ones take to load. */
  #choices = 0;

  constructor() {
    const [stage, game] = [this.#stage, this.#game];
    stage.scene.add(game.group, game.sparks.points);
    this.#pointer = new Pointer(stage, game.group, element<SVGElement>('trail'), {
      onClick: (hit, ray) => {
        game.tally = new Tally();
        if (hit && this.#weapon !== 'sword') return this.#wield(() => (this.#weapon === 'gun' ? game.shoot(hit, ray) : game.smash(hit, ray)));
        if (hit) this.#pointer.mark(hit);
        say(hit ? `${game.ownerOf(hit.object).name}: triangle ${hit.faceIndex}, at ${hit.point.toArray().map((coordinate) => coordinate.toFixed(2)).join(', ')}` : '');
      },
      onDragStart: () => ((game.tally = new Tally()), this.#weapon === 'sword'),
      onDrag: (pixel, seconds) => this.#weapon === 'sword' && this.#wield(() => game.slash(stage.camera, pixel, stage.size, seconds)),
      onDragEnd: () => this.#weapon === 'sword' && this.#wield(() => game.sheathe(stage.camera)),
    });
    this.#connectButtons();
    this.#arm('sword');
    stage.canvas.addEventListener('webglcontextlost', () => say('The browser took the picture away. It comes back by itself.'));
    stage.canvas.addEventListener('webglcontextrestored', () => say(''));
  }

  #connectButtons(): void {
    const chooser = element<HTMLInputElement>('file');
    const open = (file: File | undefined) => file && this.lay(`${file.name} cannot be opened`, 1.3, async () => read(file.name, await file.arrayBuffer(), 3, 0));
    const made = (make: () => Model) => () => this.lay('It could not be made', 1.3, async () => ({ models: [make()], warning: '' }));
    for (const weapon of Object.keys(HINTS) as Weapon[]) element(weapon).onclick = () => this.#arm(weapon);
    element('reset').onclick = () => this.layTable();
    element('walker').onclick = made(walker);
    element('wall').onclick = made(wall);
    element('open').onclick = () => chooser.click();
    element('download').onclick = () => reporting('The download failed', () => download(this.#game.slicer.objects, (object) => this.#game.capOf(object)));
    chooser.onchange = () => open(chooser.files?.[0])?.then(() => (chooser.value = ''));
    addEventListener('dragover', (event) => event.preventDefault());
    addEventListener('drop', (event) => {
      event.preventDefault();
      void open(event.dataTransfer?.files[0]);
    });
  }

  #arm(weapon: Weapon): void {
    this.#weapon = weapon;
    for (const name of Object.keys(HINTS)) element(name).setAttribute('aria-pressed', String(name === weapon));
    element('hint').textContent = `${HINTS[weapon]} ${matchMedia('(pointer: coarse)').matches ? 'Two fingers turn the view.' : 'Right-drag turns the view. Or drop in a GLB.'}`;
  }

  #wield(work: () => void): void {
    void reporting('The cut failed', () => {
      work();
      const { tally } = this.#game;
      if (tally.isCut) this.#lastCut = ` · last cut ${tally.milliseconds.toFixed(1)} ms`;
      this.#stage.isStale ||= tally.isCut;
      say(describe(tally));
    });
  }

  lay(failure: string, eyeLevel: number, load: () => Promise<Opened>): Promise<void> {
    const choice = ++this.#choices;
    return reporting(failure, async () => {
      const { models, warning } = await load();
      if (choice !== this.#choices) return;
      this.#game.lay(models);
      this.#stage.lookAt(eyeLevel);
      this.#pointer.unmark();
      this.#lastCut = '';
      say(warning && `It is shown without all its colours: ${warning}`);
    });
  }

  layTable(): Promise<void> {
    return this.lay('The table could not be laid', 0.85, samples);
  }

  run(): void {
    const [stage, game] = [this.#stage, this.#game];
    let before = performance.now();
    stage.renderer.setAnimationLoop((now) => {
      stage.isStale = game.advance(Math.max(now - before, 0) / 1000) || stage.isStale;
      before = now;
      this.#pointer.update();
      if (stage.isStale) {
        const drawn = meshesOf(game.group).filter((mesh) => mesh.layers.mask !== 0);
        const corners = drawn.reduce((sum, { geometry }) => sum + (geometry.index ?? geometry.attributes.position).count, 0);
        element('counts').textContent = `${counted(game.slicer.pieces.length, 'piece')} · ${counted(Math.floor(corners / 3), 'triangle')}${this.#lastCut}`;
      }
      stage.draw();
    });
  }
}

void reporting('The demo could not start', async () => {
  await Promise.all([init(full), RAPIER.init()]);
  installRaycast();
  const page = new Page();
  await page.layTable();
  page.run();
});
