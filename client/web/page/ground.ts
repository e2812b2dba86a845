// Draws what does not move by itself: the floor, the zones, the map and the obstacles. All is in the world's coordinates.

import { overlaps } from "../sdk/capsule.js";
import { type Arena, type Box, type Obstacle, TileMap, type Zone } from "../sdk/index.js";
import { cssColor } from "./dom.js";

const FLOOR = "#1a202a";
const GRID = "#232b38";
const SOLID = "#39414f";
const OUTLINE = "#8591a6";

const tileImages = new WeakMap<TileMap, HTMLCanvasElement>();

export function drawFloor(context: CanvasRenderingContext2D, arena: Arena, view: Box, pixel: number): void {
  const { size } = arena;
  context.fillStyle = FLOOR;
  context.fillRect(0, 0, size.x, size.y);
  context.fillStyle = GRID;
  const spacing = pixel > 0.5 ? 100 : 10;
  const first = (least: number): number => Math.max(Math.ceil(least / spacing), 1) * spacing;
  for (let x = first(view.min.x); x < Math.min(view.max.x, size.x); x += spacing) context.fillRect(x, 0, pixel, size.y);
  for (let y = first(view.min.y); y < Math.min(view.max.y, size.y); y += spacing) context.fillRect(0, y, size.x, pixel);

  for (const zone of arena.zones) {
    if (overlaps(zone.area.bounds, view)) drawZone(context, zone, pixel);
  }
}

/** The world's edge, the map, the obstacles and the open doors. */
export function drawWalls(context: CanvasRenderingContext2D, arena: Arena, view: Box, pixel: number): void {
  const { size, tiles } = arena;
  context.lineWidth = 1.5 * pixel;
  context.strokeStyle = arena.wraps ? GRID : OUTLINE;
  context.strokeRect(0, 0, size.x, size.y);
  context.strokeStyle = OUTLINE;
  context.fillStyle = SOLID;
  if (tiles) drawTiles(context, tiles, view, pixel);
  for (const obstacle of arena.obstacles) {
    if (overlaps(obstacle.bounds, view)) drawObstacle(context, obstacle, pixel);
  }
  // An open door is a dashed outline of where it would stand.
  context.fillStyle = "transparent";
  context.setLineDash([4 * pixel, 5 * pixel]);
  for (const door of arena.openDoors) {
    if (overlaps(door.bounds, view)) drawObstacle(context, door, pixel);
  }
  context.setLineDash([]);
}

function drawZone(context: CanvasRenderingContext2D, { area, color }: Zone, pixel: number): void {
  context.fillStyle = `${cssColor(color)}1f`;
  context.strokeStyle = `${cssColor(color)}80`;
  drawObstacle(context, area, pixel);
}

function drawTiles(context: CanvasRenderingContext2D, tiles: TileMap, view: Box, pixel: number): void {
  const image = tileImages.get(tiles) ?? paint(tiles);
  tileImages.set(tiles, image);
  context.imageSmoothingEnabled = tiles.cellSize < pixel;
  context.drawImage(image, 0, 0, tiles.width * tiles.cellSize, tiles.height * tiles.cellSize);
  if (tiles.cellSize < 6 * pixel) return;
  context.beginPath();
  for (const { a, b } of tiles.faces(view)) {
    context.moveTo(a.x, a.y);
    context.lineTo(b.x, b.y);
  }
  context.stroke();
}

/** A pixel for each cell, so that a map of any size is one image to draw. */
function paint({ width, height, costs }: TileMap): HTMLCanvasElement {
  const [blocked, slow, fast] = [
    [0x39, 0x41, 0x4f, 0xff],
    [0x9a, 0x6b, 0x35, 0x33],
    [0xb8, 0xc4, 0xd6, 0x33],
  ] as const;
  const pixels = new ImageData(width, height);
  costs.forEach((cost, cell) => {
    if (cost === TileMap.BLOCKED) pixels.data.set(blocked, 4 * cell);
    else if (cost !== TileMap.ORDINARY) pixels.data.set(cost > TileMap.ORDINARY ? slow : fast, 4 * cell);
  });
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return canvas;
}

function drawObstacle(context: CanvasRenderingContext2D, { shape, points, radius }: Obstacle, pixel: number): void {
  context.beginPath();
  for (const { x, y } of points) {
    if (shape === "circle") context.arc(x, y, radius, 0, 2 * Math.PI);
    else context.lineTo(x, y);
  }
  if (shape !== "wall") {
    context.closePath();
    context.fill();
  }
  context.lineWidth = (shape === "wall" ? 3 : 1.5) * pixel;
  context.stroke();
}
