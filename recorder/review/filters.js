// The filters and the choice of view. They live in the address, so they outlast a reload.

import { byId, element } from "./dom.js";

/** @import {Query, Summary} from "./api.js" */

const DEFAULTS = { site: "", status: "predicted", category: "", view: "" };
/** @type {Record<string, string>} */
const LABELS = { "": "all", "file:": "saved pages", "import:": "imports", "none:": "none" };
const form = /** @type {HTMLFormElement} */ (byId("filters"));

const chosen = () => ({ ...DEFAULTS, ...Object.fromEntries(new URLSearchParams(location.search)) });

/** @param {string} name */
const select = (name) => /** @type {HTMLSelectElement} */ (form.elements.namedItem(name));

/** @returns {Query} */
export function query() {
  const { site, status, category } = chosen();
  return { site, status, category };
}

export const isGrid = () => chosen().view === "grid";

/** @param {Partial<typeof DEFAULTS>} choices */
export function choose(choices) {
  const unusual = Object.entries({ ...chosen(), ...choices }).filter(([name, value]) => value !== Reflect.get(DEFAULTS, name));
  history.replaceState(null, "", unusual.length ? `/?${new URLSearchParams(unusual)}` : "/");
}

/** @param {Summary} summary */
export function showFilters({ sites, statuses, categories }) {
  const isSaved = (/** @type {string} */ site) => site.startsWith("file:");
  const saved = sites.filter(isSaved);
  offer("site", [...sites.filter((site) => !isSaved(site)), ...(saved.length ? ["file:", ...saved] : [])]);
  offer("status", statuses);
  offer("category", categories.map(([name]) => name ?? "none:").sort());
}

/** @param {keyof Query} name @param {string[]} values */
function offer(name, values) {
  const [list, value] = [select(name), query()[name]];
  const offered = [...new Set(["", ...values, value])];
  // Replacing the options would disturb an open list.
  if (String(offered) !== String([...list.options].map((option) => option.value)))
    list.replaceChildren(...offered.map((each) => element("option", { value: each }, label(each))));
  list.value = value;
}

/** @param {string} value */
function label(value) {
  if (Object.hasOwn(LABELS, value)) return LABELS[value];
  if (!value.startsWith("file:")) return value;
  const path = value.split("/").slice(-2).join("/");
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** @param {() => void} listener */
export function onFilter(listener) {
  let isPointing = false;
  form.addEventListener("pointerdown", () => (isPointing = true));
  form.addEventListener("keydown", () => (isPointing = false));
  form.onchange = ({ target }) => {
    if (!(target instanceof HTMLSelectElement)) return;
    // A list changes with each letter typed, and has to keep the focus for the rest of the word.
    if (isPointing) target.blur();
    isPointing = false;
    choose({ [target.name]: target.value });
    listener();
  };
}
