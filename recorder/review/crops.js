// Draws a box with enough of the screen around it to tell what it is.

const [WIDTH, HEIGHT] = [480, 240];
/** The least width of screen in a crop, and the share of the crop that a box may fill. */
const [LEAST_WIDTH, FILLED] = [320, 0.8];

/** @param {HTMLCanvasElement} canvas @param {HTMLImageElement} image @param {number[]} box */
export function drawCrop(canvas, image, [x1, y1, x2, y2]) {
  Object.assign(canvas, { width: WIDTH, height: HEIGHT });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const scale = Math.min(WIDTH / LEAST_WIDTH, (FILLED * WIDTH) / (x2 - x1), (FILLED * HEIGHT) / (y2 - y1));
  const left = start((x1 + x2) / 2, WIDTH / scale, image.naturalWidth);
  const top = start((y1 + y2) / 2, HEIGHT / scale, image.naturalHeight);
  context.scale(scale, scale);
  context.translate(-left, -top);
  context.fillStyle = "white";
  context.fillRect(0, 0, image.naturalWidth, image.naturalHeight);
  context.drawImage(image, 0, 0);
  context.strokeStyle = getComputedStyle(document.documentElement).getPropertyValue("--accent");
  context.lineWidth = 4 / scale;
  context.strokeRect(x1, y1, x2 - x1, y2 - y1);
}

/** Centres the crop on the box, short of leaving the image. @param {number} middle @param {number} span @param {number} side */
const start = (middle, span, side) => (span > side ? (side - span) / 2 : Math.max(Math.min(middle - span / 2, side - span), 0));
