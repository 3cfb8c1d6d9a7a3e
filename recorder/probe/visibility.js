// What can be seen, and where.

/** @typedef {number[]} Box x1, y1, x2, y2 in CSS pixels of the frame's viewport */

const EVERYWHERE = [-Infinity, -Infinity, Infinity, Infinity];
const VIEWPORT = [0, 0, innerWidth, innerHeight];

function lookAfresh() {
  forgetAnswers();
  VIEWPORT.splice(2, 2, innerWidth, innerHeight);
}

const toBox = (/** @type {DOMRect} */ rect) => [rect.left, rect.top, rect.right, rect.bottom];
const boxOf = remembered((element) => toBox(element.getBoundingClientRect()));
const widthOf = (/** @type {Box} */ box) => box[2] - box[0];
const heightOf = (/** @type {Box} */ box) => box[3] - box[1];
const areaOf = (/** @type {Box} */ box) => Math.max(widthOf(box), 0) * Math.max(heightOf(box), 0);
const centreOf = (/** @type {Box} */ box) => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];

/** @param {Box} a @param {Box} b */
const intersect = (a, b) => a.map((edge, side) => (side < 2 ? Math.max : Math.min)(edge, b[side]));
/** @param {Box} a @param {Box} b */
const unite = (a, b) => a.map((edge, side) => (side < 2 ? Math.min : Math.max)(edge, b[side]));

const swatch = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
);

/** Red, green, blue and alpha (0-255) of a colour in any CSS notation. */
const channelsOf = remembered((colour) => {
  swatch.clearRect(0, 0, 1, 1);
  swatch.fillStyle = colour;
  swatch.fillRect(0, 0, 1, 1);
  return [...swatch.getImageData(0, 0, 1, 1).data];
});

/** @type {(element: any) => number} */
const opacityOf = remembered((element) =>
  element ? Number(styleOf(element).opacity) * opacityOf(parentOf(element)) : 1,
);

/** @param {any} element @returns {boolean} */
function isShown(element) {
  if (styleOf(element).visibility !== "visible" || opacityOf(element) < 0.1) return false;
  return styleOf(element).display === "contents" ? isShown(parentOf(element)) : element.checkVisibility();
}

/** The ancestor whose overflow can cut this element off. @param {any} element */
function clipperOf(element) {
  const { position } = styleOf(element);
  if (position === "fixed") return null;
  if (position !== "absolute") return parentOf(element);
  return nearest(parentOf(element), (e) => styleOf(e).position !== "static" || styleOf(e).transform !== "none");
}

/** Where the element's content can show. With `scrolling`, wherever scrolling can bring it into view.
 * @param {boolean} scrolling */
function clipFinder(scrolling) {
  /** @type {(element: any) => Box} */
  const clipOf = remembered((element) => {
    if (!element || element === document.body || element === document.documentElement) return EVERYWHERE;
    const style = styleOf(element);
    if (/^rect\([01]px, [01]px/.test(style.clip) || /^inset\((50|100)%\)/.test(style.clipPath)) return [0, 0, 0, 0];
    const outer = clipOf(clipperOf(element));
    if (style.overflow === "visible" || ["inline", "contents"].includes(style.display)) return outer;
    const clip = intersect(outer, boxOf(element));
    return scrolling && /auto|scroll/.test(style.overflow) && areaOf(clip) > 4 ? EVERYWHERE : clip;
  });
  return clipOf;
}

const clipOf = clipFinder(false);

/** How much an element hides what lies under it, from 0 to 1. @param {any} element */
function paintOf(element) {
  const style = styleOf(element);
  const solid = element.matches("img, video, canvas, iframe") || style.backgroundImage.includes("url(");
  return (solid ? 1 : channelsOf(style.backgroundColor)[3] / 255) * opacityOf(element);
}

/** How much of `element` other things hide at a point, from 0 to 1.
 * @param {any} element @param {number[]} point */
function coverAt(element, [x, y]) {
  let clear = 1;
  for (const above of stackAt(x, y)) {
    if (contains(element, above) || contains(above, element)) break;
    clear *= 1 - paintOf(above);
  }
  return 1 - clear;
}

/** The part of `box` that is on the screen, or null.
 * @param {any} element @param {Box} box @param {Box} clip */
function seen(element, box, clip = clipOf(clipperOf(element))) {
  const shown = intersect(intersect(box, clip), VIEWPORT);
  if (widthOf(shown) < 3 || heightOf(shown) < Math.max(Math.min(heightOf(box) * 0.6, 14), 4)) return null;
  if (!isShown(element)) return null;
  const cover = coverAt(element, centreOf(shown));
  return cover > 0.85 ? null : { box: shown, covered: cover > 0.2, cut: areaOf(shown) < areaOf(box) * 0.95 };
}
