// One record's screenshot, with a box that can be moved by key or dragged anew.

import { byId } from "./dom.js";
import { screenshot } from "./screenshots.js";

const [STEP, LONG_STEP, LEAST_DRAG] = [4, 40, 4];
const [stage, outline, note] = ["stage", "box", "no-picture"].map(byId);

/** @type {{id?: number, sha256?: string, box?: number[] | null}} */
let wanted = {};
/** @type {HTMLImageElement | null} */
let image = null;
/** @type {{id?: number, from: number[], to: number[]} | null} */
let drag = null;

/** @param {{id: number, screenshot: string, bbox: number[] | null}} [entry] */
export async function showPicture(entry) {
  const isAnother = entry?.screenshot !== wanted.sha256;
  if (drag?.id !== entry?.id) drag = null;
  wanted = { id: entry?.id, sha256: entry?.screenshot, box: entry?.bbox };
  if (!isAnother) return drawBox();
  // The old picture goes first: it must never lie under another record's words.
  place(null, "Loading the screenshot…");
  if (!entry) return;
  const loaded = await screenshot(entry.screenshot);
  if (entry.screenshot === wanted.sha256) place(loaded, loaded ? "" : "The screenshot is damaged, or has been deleted.");
}

/** @param {HTMLImageElement | null} next @param {string} text */
function place(next, text) {
  image?.remove();
  image = next;
  if (image) stage.prepend(Object.assign(image, { id: "screenshot", alt: "The record's screenshot", draggable: false }));
  stage.hidden = !image;
  note.textContent = text;
  drawBox();
}

const size = () => (image ? [image.naturalWidth, image.naturalHeight] : [Infinity, Infinity]);

/** @param {number} value @param {number} least @param {number} most */
const clamp = (value, least, most) => Math.max(Math.min(value, most), least);

function drawBox() {
  const box = drag ? spanned(drag) : wanted.box;
  outline.hidden = !box;
  if (!box) return;
  const [x1, y1, x2, y2] = box.map((edge, side) => (100 * edge) / size()[side % 2]);
  Object.assign(outline.style, { left: `${x1}%`, top: `${y1}%`, width: `${x2 - x1}%`, height: `${y2 - y1}%` });
}

/** A box to start from, for a record that has none. */
export function middleBox() {
  const [x, y] = image ? size().map((side) => side / 2) : [40, 15];
  return [x - 40, y - 15, x + 40, y + 15];
}

/** The box after an arrow key, still on the picture. @param {number[]} box @param {KeyboardEvent} event */
export function nudged(box, { key, shiftKey, ctrlKey }) {
  const axis = key === "ArrowUp" || key === "ArrowDown" ? 1 : 0;
  const [start, end] = [box[axis], box[axis + 2]];
  const asked = (key === "ArrowUp" || key === "ArrowLeft" ? -1 : 1) * (ctrlKey ? LONG_STEP : STEP);
  const step = clamp(asked, shiftKey ? start + STEP - end : -start, size()[axis] - end);
  return box.with(axis, shiftKey ? start : start + step).with(axis + 2, end + step);
}

/** In the screenshot's own pixels. @param {PointerEvent} event */
function pointOf({ clientX, clientY }) {
  const { left, top, width, height } = stage.getBoundingClientRect();
  return [(clientX - left) / width, (clientY - top) / height].map((part, axis) => Math.round(clamp(part, 0, 1) * size()[axis]));
}

/** @param {{from: number[], to: number[]}} corners */
const spanned = ({ from, to }) => [Math.min, Math.max].flatMap((pick) => [pick(from[0], to[0]), pick(from[1], to[1])]);

/** @param {(box: number[]) => void} listener */
export function onDrawn(listener) {
  stage.onpointerdown = (event) => {
    if (event.button !== 0) return;
    stage.setPointerCapture(event.pointerId);
    drag = { id: wanted.id, from: pointOf(event), to: pointOf(event) };
  };
  stage.onpointermove = (event) => {
    if (!drag) return;
    drag.to = pointOf(event);
    drawBox();
  };
  stage.onpointerup = stage.onpointercancel = ({ type }) => {
    const box = drag && type === "pointerup" ? spanned(drag) : null;
    // Measured on the display, where a click's wobble is the same however small the picture is drawn.
    const least = (LEAST_DRAG * size()[0]) / stage.clientWidth;
    drag = null;
    drawBox();
    if (box && box[2] - box[0] >= least && box[3] - box[1] >= least) listener(box);
  };
}
