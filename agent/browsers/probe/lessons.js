// Notes what the user does while teaching. A click is held back until its screenshot is taken.

// If nobody collects the lessons for this long, the page gets its clicks back.
const ABANDONED_MS = 8000;

/** @param {any} control */
function lessonFacts(control) {
  return { handle: handleOf(control), document: DOCUMENT, checked: checkedState(control), is_secret: isSecretField(control) || isPrivateField(control) };
}

function startTeaching() {
  if (state.teaching) return;
  const listening = new AbortController();
  /** @type {any} */
  const teaching = (state.teaching = { listening, lessons: [], heard: Date.now(), entry: null, pass: null });
  /** @param {string} kind */
  const note = (kind, facts = {}) => {
    teaching.lessons.push({ kind, at: Date.now(), ...facts });
    /** @type {any} */ (globalThis).sicWake?.("");
  };
  /** @param {string} type @param {(event: any, target: any) => void} handle */
  const on = (type, handle) => {
    const listener = (/** @type {any} */ event) => {
      if (Date.now() - teaching.heard > ABANDONED_MS) return void stopTeaching();
      forgetAnswers();
      if (event.isTrusted || type === "change") handle(event, event.composedPath()[0]);
    };
    addEventListener(type, listener, { capture: true, signal: listening.signal });
  };
  /** @param {Event} event */
  const hold = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const isEntered = (/** @type {any} */ element) => element?.matches?.(`${EDITABLE}, select`);

  /** @param {any} field */
  const beginLesson = (field) => {
    if (teaching.entry?.element === field) return;
    teaching.endEntry();
    teaching.entry = { element: field, facts: lessonFacts(field) };
    note("focus", teaching.entry.facts);
  };
  teaching.endEntry = () => {
    const { entry } = teaching;
    teaching.entry = null;
    if (entry?.text !== undefined) note("entry", { ...entry.facts, text: entry.text });
  };
  on("focusin", (_, target) => isEntered(target) && beginLesson(target));
  on("focusout", teaching.endEntry);
  on("input", (_, target) => {
    if (!target.matches?.(EDITABLE)) return;
    beginLesson(target);
    teaching.entry.text = target.value ?? target.innerText;
    typedInto.add(target);
    teaching.entry.facts.is_secret ||= isSecretField(target) || /^(\w+ )?password\W*$/i.test(labelOf(target));
  });
  on("change", (_, target) => {
    if (target.localName !== "select") return;
    beginLesson(target);
    note("choose", { ...teaching.entry.facts, options: [...target.selectedOptions].map((option) => tidy(option.label)) });
  });
  on("keydown", (event, target) => {
    if (event.key !== "Enter" || !target.matches?.(TYPED_INPUT)) return;
    if (teaching.pass === "Enter") return void (teaching.pass = null);
    hold(event);
    teaching.endEntry();
    note("enter");
  });
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
    on(type, (event, target) => {
      const point = [event.clientX, event.clientY];
      // A label's click is passed on to its input, and Enter in a form to its button: neither is the user's.
      if (event.button !== 0 || (type === "click" && (!event.detail || event.timeStamp === teaching.passedAt))) return;
      if (Array.isArray(teaching.pass) && Math.hypot(point[0] - teaching.pass[0], point[1] - teaching.pass[1]) < 2) {
        if (type === "click") Object.assign(teaching, { pass: null, passedAt: event.timeStamp });
        return;
      }
      const control = target.nodeType === Node.ELEMENT_NODE && controlFor(target);
      if (!control || isEntered(control) || control.type === "file") return;
      hold(event);
      if (type !== "click") return;
      teaching.endEntry();
      // A checkbox shows its coming state for the length of the click.
      const facts = lessonFacts(control);
      note("click", { ...facts, point, checked: target === control && control.matches(TOGGLE) ? !facts.checked : facts.checked });
    });
}

function takeLessons() {
  startTeaching();
  state.teaching.heard = Date.now();
  return state.teaching.lessons.splice(0);
}

/** Lets the next click at this point, or else the next Enter, reach the page. @param {number[]} [point] */
function letThrough(point) {
  if (state.teaching) state.teaching.pass = point ?? "Enter";
}

function stopTeaching() {
  const { teaching } = state;
  state.teaching = null;
  teaching?.endEntry();
  teaching?.listening.abort();
  return teaching?.lessons ?? [];
}

Object.assign(CALLS, { takeLessons, startTeaching, stopTeaching, letThrough });
