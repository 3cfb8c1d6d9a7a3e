// What happens at a point that was found by its pixels: is it usable, and what state is it in?

/** Kept from one call to the next: the target, the scope, and what is being watched. */
const state = (/** @type {any} */ (globalThis)[Symbol.for("sic.state")] ??= {});

const DISABLED = ":disabled, [aria-disabled=true], [inert]";
const EDITABLE = `${TYPED_INPUT}, textarea, [contenteditable=true], [contenteditable='']`;

/** The control that a click on this element works. @param {any} element @param {number[]} point */
function controlFor(element, [x, y]) {
  const own = nearest(element, (e) => categoryOf(e) && categoryOf(e) !== "image") ?? nearest(element, categoryOf);
  const label = closest(element, "label");
  if (label?.control && (!own || !contains(label, own) || !own.matches("a, button, input, select"))) return label.control;
  if (own) return own;
  // A hidden checkbox or a borderless input, with its picture drawn by a wrapper.
  for (const wrapper of [element, parentOf(element)]) {
    const inputs = wrapper?.querySelectorAll(`${TOGGLE}, ${EDITABLE}, select`) ?? [];
    const holds = (/** @type {{box: Box}} */ { box }) => x >= box[0] && x <= box[2] && y >= box[1] && y <= box[3];
    if (inputs.length === 1 && drawnParts(inputs[0]).some(holds)) return inputs[0];
  }
  return null;
}

/** Whether the element itself draws something there, as an invisible overlay does not.
 * @param {any} element @param {number[]} point */
function drawsAt(element, [x, y]) {
  if (element.matches("input, select, textarea, button, svg, svg *") || paintOf(element) > 0.85) return true;
  const near = [x - 8, y - 4, x + 8, y + 4];
  const texts = [...childrenOf(element)].filter((node) => node.nodeType === Node.TEXT_NODE && isReadable(node));
  return texts.some((node) => rectsOf(node).some((box) => areaOf(intersect(box, near))));
}

/** @param {any} element */
const tagOf = (element) => `<${element.localName}${element.id ? ` id="${element.id}"` : ""}>`;

/** The words of the largest surrounding block that holds no twin of the element. @param {any} element */
function nearbyText(element) {
  const isTwin = (/** @type {any} */ other) =>
    other !== element && other.type === element.type && tidy(other.textContent) === tidy(element.textContent);
  let block = element;
  for (let outer = parentOf(block); outer && heightOf(boxOf(outer)) < 320; outer = parentOf(block)) {
    if ([...outer.querySelectorAll(element.localName)].some(isTwin) || block.matches("tr, [role=row]")) break;
    block = outer;
  }
  return wordsIn(block).slice(0, 600);
}

/** Makes what is at a point the target, and describes it. @param {number} x @param {number} y */
function inspect(x, y) {
  const top = stackAt(x, y)[0];
  if (!top) return null;
  state.target = top;
  if (top.matches("iframe, frame")) return { frame: frameOrigin(top) };
  const stack = withEverythingHittable(() => stackAt(x, y));
  const drawn = stack.find((e) => drawsAt(e, [x, y]) || (categoryOf(e) && isShown(e) && areaOf(boxOf(e)) < 90_000)) ?? top;
  const control = controlFor(drawn, [x, y]) ?? controlFor(top, [x, y]);
  const element = control ?? drawn;
  const reaches = contains(element, top) || controlFor(top, [x, y]) === element || (!control && contains(top, element));
  const inert = closest(element, DISABLED) || (!reaches && styleOf(element).pointerEvents === "none");
  state.target = element;
  state.surface = top;
  return {
    ...(control ? describe(control) : { category: "text", name: wordsIn(element).slice(0, 200), row: rowOf(element) }),
    nearby: nearbyText(element),
    tag: element.localName,
    is_control: Boolean(control),
    is_editable: element.matches(EDITABLE) || element.isContentEditable,
    input_type: element.localName === "input" ? element.type : "",
    is_secret: element.type === "password" || /password/.test(element.autocomplete ?? "") || /disc|circle|square/.test(styleOf(element).getPropertyValue("-webkit-text-security")),
    is_disabled: Boolean(inert),
    takes_files: Boolean(fileInput()),
    is_read_only: Boolean(element.readOnly),
    covered_by: reaches || inert ? "" : tagOf(top),
    in_scope: !state.scope || contains(state.scope, element),
    href: element.localName === "a" && !/^(#|javascript:|$)/.test(element.getAttribute("href") ?? "") ? element.href : "",
    box: control ? (drawnParts(control)[0]?.box ?? boxOf(control)) : boxOf(element),
  };
}

/** What the target holds or says. */
function targetValue() {
  const target = state.target;
  if (target.localName === "select") return [...target.selectedOptions].map((option) => tidy(option.label)).join(", ");
  if (target.matches(TOGGLE)) return String(target.checked);
  return target.matches("input, textarea") ? target.value : tidy(visibleText(target));
}

/** Null once the page has replaced the element. */
const targetChecked = () => (state.target?.isConnected ? checkedState(state.target) : null);

/** Stops the coming click unless it lands on the target: the page may move at the last instant. */
function guardClick() {
  const { target, surface } = state;
  const guard = new AbortController();
  state.guard?.abort();
  Object.assign(state, { guard, missed: false });
  /** @type {boolean | undefined} */
  let hit;
  const check = (/** @type {any} */ event) => {
    if (!event.isTrusted) return;
    const top = stackAt(event.clientX, event.clientY)[0];
    hit ??= top === surface || contains(target, top);
    if (hit) return;
    state.missed = true;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick", "auxclick", "contextmenu"])
    addEventListener(type, check, { capture: true, signal: guard.signal });
}

/** Whether the guard stopped the click. */
function dropGuard() {
  state.guard?.abort();
  return Boolean(state.missed);
}

function focused() {
  /** @type {any} */
  let element = document.activeElement;
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element)?.activeElement;
  return element;
}

/** Whether the focus is on a field, which then becomes the target. Selects all that it holds. */
function selectFocusedField() {
  const field = focused();
  if (!field || !document.hasFocus() || !(field.matches(EDITABLE) || field.isContentEditable)) return null;
  state.target = field;
  if (field.select) field.select();
  else getSelection()?.selectAllChildren(field);
  return { is_secret: field.type === "password" };
}

function focusTarget() {
  const { target } = state;
  if (!contains(target, focused())) (target.querySelector(EDITABLE) ?? target).focus({ preventScroll: true });
  return contains(target, focused());
}

function announceChange() {
  for (const type of ["input", "change"]) state.target.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** For inputs such as dates, whose keys depend on the locale. @param {string} value */
function setValue(value) {
  const { target } = state;
  const trial = Object.assign(document.createElement("input"), { type: target.type, value });
  if (value && !trial.value) return false;
  // Frameworks wrap the element's own setter, and would not notice a change made through it.
  Reflect.set(HTMLInputElement.prototype, "value", value, target);
  announceChange();
  return true;
}

function listOptions() {
  const options = [...state.target.options].filter((option) => !option.hidden);
  return { multiple: state.target.multiple, options: options.map((o) => [o.index, tidy(o.label), o.matches(":disabled")]) };
}

/** @param {number[]} indexes */
function chooseOptions(indexes) {
  for (const option of state.target.options) option.selected = indexes.includes(option.index);
  if (!state.target.multiple) state.target.selectedIndex = indexes[0];
  announceChange();
}

/** The file input that the target stands for: itself, or the only one close by. */
function fileInput() {
  const FILE = "input[type=file]";
  if (state.target.matches(FILE)) return state.target;
  const holder = nearest(state.target, (element) => element.querySelector(FILE));
  return holder?.querySelectorAll(FILE).length === 1 && heightOf(boxOf(holder)) < 400 ? holder.querySelector(FILE) : null;
}

/** Limits a step to an element, or lifts the limit. @param {any} element */
function setScope(element) {
  state.scope = element;
  element?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
}

/** The row, card or section that the target names. */
function containerOfTarget() {
  const groups = `${ROW}, fieldset, form, section, dialog, [role=dialog], [role=group], aside, nav, table`;
  const holdsMore = (/** @type {any} */ e) => wordsIn(e).length > wordsIn(state.target).length || e.querySelector("input");
  const holdsControl = (/** @type {any} */ e) => [...e.querySelectorAll("*")].some((c) => categoryOf(c) && !contains(c, state.target));
  return nearest(parentOf(state.target), (e) => holdsMore(e) && (e.matches(groups) || holdsControl(e)));
}

const scopeBox = () => (state.scope?.isConnected ? boxOf(state.scope) : null);

/** @param {boolean} everywhere */
const shownFrames = (everywhere) =>
  descendants((!everywhere && state.scope) || document.documentElement).filter((node) => node.matches?.("iframe, frame") && isShown(node) && areaOf(boxOf(node)) > 16);

const hasDialog = () => [...document.querySelectorAll("dialog, [role=dialog], [role=alertdialog]")].some(isShown);
