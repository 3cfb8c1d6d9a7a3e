// Fetches screenshots, and keeps the latest so that the next record shows at once.

import { api, RequestFailed } from "./api.js";
import { fail } from "./session.js";

const KEPT = 30;
/** @type {Map<string, Promise<HTMLImageElement | null>>} */
const kept = new Map();

/** Null where it cannot be had. @param {string} sha256 */
export function screenshot(sha256) {
  const image = kept.get(sha256) ?? fetchImage(sha256);
  kept.delete(sha256);
  kept.set(sha256, image);
  if (kept.size > KEPT) kept.delete([...kept.keys()][0]);
  return image;
}

/** @param {string} sha256 */
async function fetchImage(sha256) {
  const image = new Image();
  try {
    image.src = URL.createObjectURL(await api.screenshot(sha256));
    await new Promise((resolve, reject) => Object.assign(image, { onload: resolve, onerror: reject }));
    return image;
  } catch (error) {
    kept.delete(sha256);
    if (error instanceof RequestFailed && error.status !== 404) fail(error);
    return null;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}
