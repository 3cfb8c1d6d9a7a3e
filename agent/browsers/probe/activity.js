// Whether the page is changing, and what it showed briefly after an action.

// A test may replace the page's clock, but not that of its events.
const now = () => new Event("").timeStamp;
const GLIMPSE_MS = 10_000;

const activity = { changes: 0, changedAt: now(), actedAt: now(), leftAt: -Infinity, isTouched: false };
/** How often each node has changed since the last input. A ticker's changes do not count. */
let ticks = new WeakMap();
/** @type {{since: number, changed: Map<any, number>, texts: Map<string, any>, timer: number, isOurs: boolean} | null} */
let watch = null;

const observer = new MutationObserver((mutations) => {
  const time = now();
  const own = mutations.filter((m) => !state.marks?.contains(m.target) && ![...m.addedNodes, ...m.removedNodes].some((n) => n.nodeName === "SIC-MARKS"));
  if (!own.length) return;
  activity.changes++;
  if (document.readyState === "complete") activity.isTouched = true;
  for (const target of new Set(own.slice(0, 60).map((mutation) => mutation.target))) {
    ticks.set(target, (ticks.get(target) ?? 0) + 1);
    if (ticks.get(target) <= 4) activity.changedAt = time;
  }
  if (watch) noteChanges(own, time);
});

/** @param {Node} root */
const observe = (root) => observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });

function listen() {
  // Writing a new document in place drops the window's listeners, so they are added for each root element.
  if (state.root === document.documentElement) return;
  state.root = document.documentElement;
  observe(document);
  for (const type of ["pointerdown", "keydown", "input"]) addEventListener(type, noteInput, true);
  addEventListener("scroll", noteScroll, { capture: true, passive: true });
  /** @type {any} */ (globalThis).navigation?.addEventListener("navigate", noteNavigation);
}

/** @param {Event} event */
function noteInput(event) {
  activity.actedAt = now();
  activity.isTouched = true;
  ticks = new WeakMap();
  if (event.isTrusted && watch && !watch.isOurs) stopWatching();
}

const noteScroll = () => activity.changes++;

/** @param {any} event */
function noteNavigation(event) {
  if (!event.destination.sameDocument && event.downloadRequest === null && /^(https?|file):/.test(event.destination.url))
    activity.leftAt = now();
}

function pulse() {
  const isFinite = (/** @type {Animation} */ a) => a.playState === "running" && a.effect?.getComputedTiming().endTime !== Infinity;
  return {
    moment: [DOCUMENT, activity.changes, scrollX, scrollY, visualViewport?.offsetLeft, visualViewport?.offsetTop].join(),
    quiet: (now() - Math.max(activity.changedAt, activity.actedAt)) / 1000,
    is_parsed: document.readyState !== "loading",
    is_loaded: document.readyState === "complete" && ![...document.querySelectorAll("[aria-busy=true]")].some(isShown),
    is_moving: document.getAnimations().some(isFinite),
    is_untouched: !activity.isTouched,
    left: Math.min(now() - activity.leftAt, 1e6) / 1000,
  };
}

/** Notes text that appears from now on, so that a brief toast can be asserted after it has gone. */
function startWatching() {
  stopWatching();
  activity.actedAt = now();
  watch = { since: now(), changed: new Map(), texts: new Map(), timer: 0, isOurs: true };
}

/** Our action is over, so any further input is someone else's and ends the watch. */
function endAction() {
  if (watch) watch.isOurs = false;
}

function stopWatching() {
  clearInterval(watch?.timer);
  watch = null;
}

/** @param {MutationRecord[]} mutations @param {number} time */
function noteChanges(mutations, time) {
  if (!watch || time - watch.since > GLIMPSE_MS) return;
  for (const { type, target, addedNodes } of mutations.slice(0, 100))
    for (const node of type === "childList" ? addedNodes : [target]) {
      const element = node.nodeType === Node.ELEMENT_NODE ? node : parentOf(node);
      if (element && watch.changed.size < 30 && !element.closest("tr, [role=row], svg")) watch.changed.set(element, time);
    }
  watch.timer ||= setInterval(glance, 25);
}

function glance() {
  if (!watch) return;
  forgetAnswers();
  for (const [element, since] of watch.changed) {
    // A toast may fade in, so what changed is looked at for a while.
    if (!element.isConnected || element.textContent.length > 400 || now() - since > 700) watch.changed.delete(element);
    else if (watch.texts.size < 200 && element.textContent.trim()) watch.texts.set(wordsIn(element), element);
  }
  if (!watch.changed.size) watch.timer = clearInterval(watch.timer) ?? 0;
}

const glimpsed = () => [...(watch?.texts.keys() ?? [])].filter(Boolean);
