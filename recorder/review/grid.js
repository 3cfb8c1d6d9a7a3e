// The view of many records as crops, of which the ticked ones are confirmed together.

import { noBox } from "./card.js";
import { drawCrop } from "./crops.js";
import { button, byId, element } from "./dom.js";
import { edited } from "./drafts.js";
import { screenshot } from "./screenshots.js";

/** @import {Entry} from "./api.js" */
/** @typedef {{entry: Entry, item: HTMLElement, tick: HTMLInputElement, isLoading: boolean}} Tile */

export const LARGEST_SHEET = 48;
/** A tile's least width, the height of its caption, and that of the lines above the grid. */
const [TILE_WIDTH, CAPTION_HEIGHT, LINES_HEIGHT] = [190, 70, 60];
const JUDGED = ["confirmed", "corrected", "rejected"];

/** A crop that was unticked as wrong must not come back ticked. @type {Set<number>} */
const unticked = new Set();
/** By what each shows. @type {Map<string, Tile>} */
let tiles = new Map();

/** @typedef {{onOpen: (id: number) => void, onChange: () => void, judged: Set<number>}} Options */

const columns = () => Math.max(Math.floor(byId("actions").offsetWidth / TILE_WIDTH), 2);

/** As many crops as the window holds, so that none is confirmed unseen. */
export function sheetSize() {
  const actions = byId("actions");
  const above = /** @type {HTMLElement} */ (actions.parentElement).offsetTop + actions.offsetHeight + LINES_HEIGHT;
  const rows = Math.floor((innerHeight - above) / (actions.offsetWidth / columns() / 2 + CAPTION_HEIGHT));
  return Math.min(Math.max(rows, 1) * columns(), LARGEST_SHEET);
}

/** @param {Entry[]} entries @param {Options} options */
export function showGrid(entries, options) {
  const before = tiles;
  tiles = new Map();
  for (const entry of entries) {
    const key = JSON.stringify([edited(entry), options.judged.has(entry.id)]);
    tiles.set(key, Object.assign(before.get(key) ?? newTile(entry, options), { entry }));
  }
  byId("sheet").hidden = !entries.length;
  if (entries.length) byId("grid").style.setProperty("--columns", String(columns()));
  if (String([...tiles.keys()]) === String([...before.keys()])) return;
  byId("grid").replaceChildren(...[...tiles.values()].map(({ item }) => item));
}

/** How many crops are showing. */
export const shownCount = () => tiles.size;

/** Nothing until every crop is there to be looked at. */
export function ticked() {
  const all = [...tiles.values()];
  return all.some(({ isLoading }) => isLoading) ? [] : all.filter(({ tick }) => tick.checked).map(({ entry }) => entry);
}

/** @param {Entry} entry @param {Options} options */
function newTile(entry, { onOpen, onChange, judged }) {
  const { id, instruction, bbox, status } = edited(entry);
  const tick = element("input", { type: "checkbox", disabled: true });
  tick.onchange = () => {
    unticked[tick.checked ? "delete" : "add"](id);
    onChange();
  };
  const blank = element("span", { className: "crop" }, bbox ? "Loading…" : `${noBox(entry)}: open it to judge it`);
  const footer = element("footer", {}, `#${id} · ${status}`, button("Open", () => onOpen(id)));
  const item = element("li", {}, element("label", {}, blank, tick, instruction), footer);
  const tile = { entry, item, tick, isLoading: Boolean(bbox) };
  if (bbox)
    screenshot(entry.screenshot).then((image) => {
      if (image) {
        const canvas = element("canvas", { className: "crop" });
        drawCrop(canvas, image, bbox);
        blank.replaceWith(canvas);
        tick.disabled = false;
        tick.checked = !(unticked.has(id) || judged.has(id) || JUDGED.includes(status));
      } else blank.textContent = "no screenshot";
      tile.isLoading = false;
      onChange();
    });
  return tile;
}
