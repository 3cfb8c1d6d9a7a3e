/** @typedef {{id: number, screenshot: string, instruction: string, category: string | null, confidence: number,
 *   status: string, origin: string, url: string | null, refusal: string | null, bbox: number[] | null}} Entry */

/** @param {string} id @returns {any} */
const byId = (id) => document.getElementById(id);
const [filters, list, instruction, image, outline] = ["filters", "records", "instruction", "screenshot", "box"].map(byId);

if (location.hash) sessionStorage.token = decodeURIComponent(location.hash.slice(1));
history.replaceState(null, "", "/");

/** @type {Entry[]} */
let entries = [];
let position = 0;
/** The box being redrawn. @type {number[] | null} */
let draft = null;
let work = Promise.resolve();

/** Keys are acted on in the order pressed, however fast. @param {() => unknown} task */
function inTurn(task) {
  work = work.then(task).then(() => {}, (error) => say(error.message));
}

/** @param {string} text */
function say(text) {
  byId("message").textContent = text;
}

/** @param {string} path */
async function request(path, body = {}) {
  const headers = { "X-Token": sessionStorage.token ?? "" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error((await response.json()).message);
  return response;
}

/** @param {string} path @param {object} [body] */
const call = async (path, body) => (await request(path, body)).json();

async function loadMore() {
  const last = entries.at(-1);
  const after = last ? [last.confidence, last.id] : null;
  entries.push(...(await call("records", { ...Object.fromEntries(new FormData(filters)), after })));
}

async function loadSummary() {
  /** @type {{categories: [string | null, number, number][], sites: string[]}} */
  const { categories, sites } = await call("summary");
  const total = categories.reduce((sum, [, count]) => sum + count, 0);
  const table = byId("distribution");
  table.replaceChildren();
  for (const [name, count, trusted] of categories.sort((a, b) => b[1] - a[1])) {
    const row = table.insertRow();
    for (const cell of [name ?? "none", count, ((100 * count) / total).toFixed(1), trusted]) row.insertCell().append(cell);
  }
  for (const [select, names] of [[filters.site, sites], [filters.category, categories.map(([name]) => name)]])
    for (const name of names)
      if (name && ![...select.options].some((option) => option.value === name)) select.add(new Option(name));
}

/** @param {number} wanted */
async function show(wanted) {
  if (wanted >= entries.length - 1) await loadMore();
  position = Math.max(Math.min(wanted, entries.length - 1), 0);
  draft = null;
  const entry = entries[position];
  const first = Math.max(position - 100, 0);
  list.replaceChildren(...entries.slice(first, position + 100).map((other, index) => listItem(other, first + index)));
  list.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  byId("stage").hidden = instruction.disabled = !entry;
  instruction.value = entry?.instruction ?? "";
  byId("details").textContent = entry
    ? [`#${entry.id}`, entry.status, entry.refusal ?? entry.category, entry.origin, entry.url].filter(Boolean).join(" · ")
    : "No records match.";
  if (!entry) return;
  if (image.dataset.sha !== entry.screenshot) {
    URL.revokeObjectURL(image.src);
    image.src = URL.createObjectURL(await (await request(`screenshot/${entry.screenshot}`)).blob());
    image.dataset.sha = entry.screenshot;
    await image.decode();
  }
  draw(entry.bbox);
}

/** @param {Entry} entry @param {number} index */
function listItem(entry, index) {
  const item = document.createElement("li");
  item.textContent = `${entry.confidence.toFixed(2)}  ${entry.instruction}`;
  item.ariaCurrent = String(index === position);
  item.classList.toggle("judged", Boolean(filters.status.value) && entry.status !== filters.status.value);
  item.onclick = () => inTurn(() => show(index));
  return item;
}

/** @param {number[] | null} box */
function draw(box) {
  outline.hidden = !box;
  if (!box) return;
  const [x1, y1, x2, y2] = box.map((edge, side) => (100 * edge) / (side % 2 ? image.naturalHeight : image.naturalWidth));
  Object.assign(outline.style, { left: `${x1}%`, top: `${y1}%`, width: `${x2 - x1}%`, height: `${y2 - y1}%` });
}

let summaryTimer = 0;

/** @param {string} action */
async function change(action, values = {}) {
  const entry = entries[position];
  if (!entry) return;
  const changed = await call("change", { id: entry.id, action, ...values });
  entries.splice(position, 1, ...(changed ? [changed] : []));
  await show(position + (changed && action !== "reword" ? 1 : 0));
  say(`#${entry.id} ${changed?.status ?? "deleted"}`);
  clearTimeout(summaryTimer);
  summaryTimer = setTimeout(loadSummary, 400);
}

async function undo() {
  const entry = await call("undo");
  if (!entry) return say("Nothing to undo.");
  entries = [...entries.filter(({ id }) => id !== entry.id), entry].sort((a, b) => a.confidence - b.confidence || a.id - b.id);
  await show(entries.indexOf(entry));
  say(`#${entry.id} restored`);
  await loadSummary();
}

function startBox() {
  if (!entries[position]) return;
  const [x, y] = [image.naturalWidth / 2, image.naturalHeight / 2];
  draft = [...(entries[position].bbox ?? [x - 40, y - 15, x + 40, y + 15])];
  draw(draft);
  say("Arrows move the box, Shift resizes, Ctrl takes long steps. Enter saves and Escape cancels. Or drag on the picture.");
}

/** @param {KeyboardEvent} event @param {number[]} box */
function editBox({ key, shiftKey, ctrlKey }, box) {
  if (key === "Enter") return change("redraw", { bbox: box });
  if (key === "Escape") return show(position).then(() => say(""));
  if (!key.startsWith("Arrow")) return;
  const axis = key === "ArrowUp" || key === "ArrowDown" ? 1 : 0;
  const step = (key === "ArrowUp" || key === "ArrowLeft" ? -1 : 1) * (ctrlKey ? 40 : 4);
  if (!shiftKey) box[axis] += step;
  box[axis + 2] = Math.max(box[axis + 2] + step, box[axis] + 4);
  draw(box);
}

/** @type {Record<string, () => unknown>} */
const KEYS = {
  c: () => change("confirm"),
  a: () => change("absent"),
  r: () => change("reject"),
  d: () => change("delete"),
  u: undo,
  b: startBox,
  w: () => instruction.select(),
  j: () => show(position + 1),
  k: () => show(position - 1),
};

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (target === instruction) {
    const reworded = instruction.value;
    if (key !== "Enter" && key !== "Escape") return;
    instruction.blur();
    return inTurn(() => (key === "Enter" ? change("reword", { instruction: reworded }) : show(position)));
  }
  const isShortcut = key in KEYS && !event.ctrlKey && !event.metaKey && !event.altKey;
  if (target instanceof HTMLSelectElement || !(isShortcut || /^(Arrow|Enter|Escape)/.test(key))) return;
  if (isShortcut || draft) event.preventDefault();
  inTurn(() => (draft ? editBox(event, draft) : KEYS[{ ArrowDown: "j", ArrowUp: "k" }[key] ?? key]?.()));
});

for (const button of byId("actions").children) button.onclick = () => inTurn(KEYS[button.dataset.key]);

image.onpointerdown = (/** @type {PointerEvent} */ start) => {
  const scale = image.naturalWidth / image.clientWidth;
  const boxTo = (/** @type {PointerEvent} */ end) => {
    const xs = [start.offsetX, Math.min(Math.max(end.offsetX, 0), image.clientWidth)];
    const ys = [start.offsetY, Math.min(Math.max(end.offsetY, 0), image.clientHeight)];
    return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)].map((edge) => Math.round(edge * scale));
  };
  image.setPointerCapture(start.pointerId);
  image.onpointermove = (/** @type {PointerEvent} */ event) => draw(boxTo(event));
  image.onpointerup = (/** @type {PointerEvent} */ event) => {
    image.onpointermove = image.onpointerup = null;
    const bbox = boxTo(event);
    inTurn(() => (bbox[2] - bbox[0] > 3 && bbox[3] - bbox[1] > 3 ? change("redraw", { bbox }) : show(position)));
  };
};

filters.onchange = (/** @type {any} */ event) => {
  event.target.blur();
  inTurn(() => {
    entries = [];
    return show(0);
  });
};

inTurn(() => Promise.all([show(0), loadSummary()]));

export {};
