// The list of the records near the current one.

import { byId, element } from "./dom.js";
import { drafts, edited } from "./drafts.js";
import { queue } from "./queue.js";

const REACH = 75;
const list = byId("records");
/** @type {number | undefined} */
let followed;
/** Items are reused, since a click is lost if its item is replaced under the pointer. @type {Map<number, HTMLElement>} */
let items = new Map();

/** @param {(id: number) => void} onOpen */
export function showList(onOpen) {
  const before = items;
  const currentId = queue.current?.id;
  items = new Map();
  for (const id of queue.around(REACH, REACH)) {
    const entry = queue.entries.get(id);
    if (!entry) continue;
    const item = before.get(id) ?? element("li", { onclick: () => onOpen(id) });
    const text = `${entry.confidence.toFixed(2)}  ${edited(entry).instruction}`;
    if (item.textContent !== text) item.textContent = text;
    item.ariaCurrent = String(id === currentId);
    item.classList.toggle("judged", queue.judged.has(id));
    item.classList.toggle("edited", drafts.has(id));
    items.set(id, item);
  }
  const isRelisted = String([...items.keys()]) !== String([...before.keys()]);
  if (isRelisted) list.replaceChildren(...items.values());
  const current = items.get(currentId ?? 0);
  // In a narrow window, scrollIntoView would scroll the picture away too.
  if (current && (isRelisted || currentId !== followed)) list.scrollTop = current.offsetTop - list.clientHeight / 2;
  followed = currentId;
}
