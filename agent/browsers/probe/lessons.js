// Notes what the user does while teaching. Clicks and keys are held back until their screenshot is taken.

// If nobody collects the lessons for this long, the page gets its input back.
const ABANDONED_MS = 4000;
const DRAG_PIXELS = 12;
const SLIDER = "input[type=range], [role=slider]";
const PRESSED_KEYS = /^(Enter|Escape|Arrow\w+|Delete|Backspace|Home|End|Page\w+|F\d+| )$/;

/** Fields that hid their text at some time, since a "show password" button turns one into an ordinary field. */
const onceSecret = new WeakSet();
const noteSecretFields = () => document.querySelectorAll("input[type=password]").forEach((field) => onceSecret.add(field));

/** @param {any} field */
const holdsSecret = (field) =>
  onceSecret.has(field) || isSecretField(field) || isPrivateField(field) ||
  [field.name, field.id, labelOf(field)].some((name) => /^([a-z]+[\W_]*)?(password|passwd|pwd)\d?\W*$/i.test(name ?? ""));

/** The control under the pointer, or else the text or picture, or 0 for empty space. @param {any} element @param {number[]} point */
function handleAt(element, [x, y]) {
  const texts = descendants(element).filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const under = texts.slice(0, 300).find((text) => rectsOf(text).some((box) => box[0] <= x && x <= box[2] && box[1] <= y && y <= box[3]));
  const isSmall = heightOf(boxOf(element)) < innerHeight * 0.6 && !element.matches("html, body");
  const node = controlFor(element) ?? under ?? (isSmall ? (texts[0] ?? closest(element, "svg") ?? element) : null);
  return node ? handleOf(node) : 0;
}

function startTeaching() {
  if (state.teaching) return;
  /** @type {any} */
  const teaching = (state.teaching = { listening: new AbortController(), deeds: [], heard: Date.now(), pass: null });
  const wake = (why = "") => /** @type {any} */ (globalThis).sicWake?.(why);
  /** @param {string} kind */
  teaching.note = (kind, facts = {}) => {
    teaching.deeds.push({ kind, at: Date.now(), document: DOCUMENT, ...facts });
    wake();
  };
  /** @param {string} type @param {(event: any, target: any) => void} handle */
  teaching.on = (type, handle) => {
    const listener = (/** @type {any} */ event) => {
      if (Date.now() - teaching.heard > ABANDONED_MS) return void stopTeaching();
      forgetAnswers();
      const [target] = event.composedPath();
      if ((event.isTrusted || type === "change") && target.nodeType === Node.ELEMENT_NODE) handle(event, target);
    };
    addEventListener(type, listener, { capture: true, signal: teaching.listening.signal });
  };
  const travel = (/** @type {any} */ event) => /reload|traverse/.test(event.navigationType) && !event.userInitiated && Date.now() - teaching.passedAt < 1500 && wake("travel");
  /** @type {any} */ (globalThis).navigation?.addEventListener("navigate", travel, { signal: teaching.listening.signal });
  addEventListener("sic-release", stopTeaching, { signal: teaching.listening.signal });
  watchFields(teaching);
  watchKeys(teaching);
  watchPointer(teaching);
}

/** @param {Event} event */
function hold(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {any} teaching */
function watchFields({ on, note }) {
  /** @type {any} */
  let entered;
  const enter = (/** @type {any} */ field) => entered !== field && note("focus", { handle: handleOf((entered = field)) });
  on("focusin", (/** @type {any} */ _, /** @type {any} */ field) => field.matches(`${EDITABLE}, select, ${SLIDER}`) && enter(field));
  on("focusout", () => (entered = null));
  on("input", (/** @type {any} */ _, /** @type {any} */ field) => {
    if (!field.matches(EDITABLE)) return;
    enter(field);
    typedInto.add(field);
    note("entry", { handle: handleOf(field), text: heldBy(field, "field") ?? "", is_secret: holdsSecret(field) });
  });
  on("change", (/** @type {any} */ _, /** @type {any} */ field) => {
    const handle = handleOf(field);
    if (field.localName === "select") note("choose", { handle, options: [...field.selectedOptions].map((option) => tidy(option.label)) });
    else if (field.type === "range") note("slide", { handle, text: field.value });
    else if (field.type === "file") note("upload", { handle, options: [...field.files].map((file) => file.name) });
  });
  for (const type of ["pointerup", "keyup"])
    on(type, () => setTimeout(() => entered?.matches("[role=slider]") && note("slide", { handle: handleOf(entered), text: entered.ariaValueNow })));
}

/** @param {any} teaching */
function watchKeys(teaching) {
  teaching.on("keydown", (/** @type {KeyboardEvent} */ event, /** @type {any} */ target) => {
    const held = [event.ctrlKey && "Control", event.altKey && "Alt", event.metaKey && "Meta"].filter(Boolean);
    const key = [...held, event.shiftKey && "Shift", event.key === " " ? "Space" : event.key].filter(Boolean).join("+");
    if (teaching.pass === key || event.isComposing || /^(Control|Alt|Meta|Shift)$/.test(event.key)) return;
    // What these do to a field is in its value, and the browser's own shortcuts are not the page's.
    const isEdit = target.matches(EDITABLE) && !/^(Escape|F\d+)$/.test(event.key) && !(event.key === "Enter" && (held.length || target.matches(TYPED_INPUT)));
    const isInList = roleOf(target) === "combobox" && /Arrow(Up|Down)/.test(event.key);
    const isBrowsers = /^F(5|11|12)$/.test(event.key) || (held.length > 0 && event.key !== "Enter");
    if (!PRESSED_KEYS.test(event.key) || (isEdit && !isInList) || isBrowsers || target.matches(`select, ${SLIDER}`)) return;
    hold(event);
    if (teaching.checks && key === "Escape") return void ((teaching.checks = false), teaching.note("no check"));
    const control = target.matches(EDITABLE) || event.key === "Escape" ? null : controlFor(target);
    const clicks = control && /^(Enter|Space)$/.test(key) && (key === "Enter") !== control.matches(TOGGLE);
    teaching.note(clicks ? "click" : "key", { key, handle: control ? handleOf(control) : 0 });
  });
}

/** @param {any} teaching */
function watchPointer(teaching) {
  /** @type {any} */
  let pressed;
  const isLeftAlone = (/** @type {any} */ target) => {
    const control = controlFor(target);
    const isField = control?.matches(`${EDITABLE}, select, ${SLIDER}, input[type=file]`) && !/select|combobox/.test(control.localName === "input" ? roleOf(control) : "");
    const isTrack = !control?.matches(INTERACTIVE) && heightOf(boxOf(target)) < 40 && parentOf(target)?.querySelector("[role=slider]") && heightOf(boxOf(parentOf(target))) < 60;
    return isField || isTrack;
  };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick", "contextmenu"])
    teaching.on(type, (/** @type {MouseEvent} */ event, /** @type {any} */ target) => {
      noteSecretFields();
      const point = [event.clientX, event.clientY];
      // Enter in a form is passed on to its button as a click, which is not the user's.
      const isOurs = teaching.pass && (type !== "mousedown" || teaching.pass === event.detail);
      if (isOurs || event.button === 1 || (type === "click" && !event.detail) || (!teaching.checks && !pressed && isLeftAlone(target))) return;
      if (type !== "pointerdown") hold(event);
      else event.stopImmediatePropagation();
      if (type === "mousedown") pressed = { handle: handleAt(target, point), point, count: Math.min(event.detail, 2) || 1, button: event.button };
      if (type !== "mouseup" || !pressed) return;
      const isDrag = Math.hypot(point[0] - pressed.point[0], point[1] - pressed.point[1]) > DRAG_PIXELS;
      const kind = teaching.checks ? "check" : isDrag ? "drag" : "click";
      teaching.note(kind, { ...pressed, ...(isDrag && { end: point, end_handle: handleAt(target, point), count: 1 }) });
      setTimeout(() => (pressed = teaching.checks = null));
    });
}

/** @param {boolean} checks whether the next click asks for an assertion */
function takeLessons(checks) {
  startTeaching();
  noteSecretFields();
  Object.assign(state.teaching, { heard: Date.now(), checks });
  return state.teaching.deeds.splice(0);
}

/** Lets a key, or a click of this count, reach the page. @param {string | number | null} pass */
function letThrough(pass) {
  if (!state.teaching) return;
  Object.assign(state.teaching, { pass, passedAt: Date.now(), heard: Date.now() });
  // A dialog that the click opens keeps the server from saying that it is over.
  clearTimeout(state.passing);
  if (pass) state.passing = setTimeout(() => letThrough(null), 1000);
}

function stopTeaching() {
  const { teaching } = state;
  state.teaching = null;
  teaching?.listening.abort();
  return teaching?.deeds ?? [];
}

Object.assign(CALLS, {
  takeLessons, startTeaching, stopTeaching, letThrough,
  frameOrigins: () => CALLS.frames().map((/** @type {number} */ handle) => [handle, frameOrigin(elementOf(handle))]),
  arrival: () => [DOCUMENT, /** @type {any} */ (performance.getEntriesByType("navigation")[0])?.type],
});
