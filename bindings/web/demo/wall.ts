// A brick wall.
import * as THREE from 'three';
import { castingShadows, type Model } from './model.js';

const [WIDTH, HEIGHT, DEPTH] = [4.8, 2.8, 0.4];
/** The texture covers a square this wide. */
const TILE = 2.4;

function bricks(): THREE.Texture {
  const canvas = Object.assign(document.createElement('canvas'), { width: 512, height: 512 });
  const brush = canvas.getContext('2d')!;
  brush.fillStyle = '#cfc6b8';
  brush.fillRect(0, 0, 512, 512);
  for (let row = 0; row < 8; row++) {
    for (let column = -1; column < 4; column++) {
      const shade = (row * 7 + (column & 3) * 11) % 9;
      brush.fillStyle = `hsl(${10 + shade} 52% ${36 + shade}%)`;
      brush.fillRect(128 * column + 64 * (row % 2) + 3, 64 * row + 3, 122, 58);
    }
  }
  return Object.assign(new THREE.CanvasTexture(canvas), { wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping, colorSpace: THREE.SRGBColorSpace, anisotropy: 4 });
}

export function wall(): Model {
  const geometry = new THREE.BoxGeometry(WIDTH, HEIGHT, DEPTH).translate(0, HEIGHT / 2, 0);
  const { position, normal, uv } = geometry.attributes;
  for (let at = 0; at < uv.count; at++) {
    uv.setXY(at, (normal.getX(at) ? position.getZ(at) + 0.3 : position.getX(at)) / TILE, (normal.getY(at) ? position.getZ(at) / 2 + 0.15 : position.getY(at)) / TILE);
  }
  const object = Object.assign(new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ map: bricks(), roughness: 0.95 })), { name: 'wall' });
  object.rotation.y = 0.25;
  const capMaterial = new THREE.MeshStandardMaterial({ name: 'cap', color: 0xd9814f, roughness: 1 });
  return { object: castingShadows(object), options: { capMaterial }, shards: 70 };
}
