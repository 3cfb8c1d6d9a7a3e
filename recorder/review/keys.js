// Tells commands from text, and a press that was meant from a held key or a double click.

import { wordsField } from "./card.js";
import { byId } from "./dom.js";

/** Letters that follow text this closely are more of it, wherever the focus has gone. */
const TYPING_MILLISECONDS = 1500;
const MAY_REPEAT = /^(j|k|Arrow.+)$/;

let typedAt = -Infinity;
const isTyping = () => Date.now() - typedAt < TYPING_MILLISECONDS;

function endTyping() {
  typedAt = -Infinity;
  byId("typing").hidden = true;
}

function takeAsText() {
  typedAt = Date.now();
  byId("typing").hidden = false;
}

/**
 * @typedef {object} Listeners
 * @property {string[]} letters
 * @property {(letter: string) => boolean} onLetter Says whether the command could be carried out.
 * @property {(event: KeyboardEvent) => boolean} onKey For Enter, Escape and the arrows. Says whether it had a use.
 * @property {(key: string) => void} onWordsKey For Enter and Escape in the instruction.
 */

/** @param {Listeners} listeners */
export function listen(listeners) {
  addEventListener("pointerdown", endTyping);
  addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const isField = event.target === wordsField || event.target instanceof HTMLSelectElement;
    if (event.key === "Tab") endTyping();
    else if (isField) keyInField(event, listeners);
    else keyOnPage(event, listeners);
  });
  for (const button of byId("actions").querySelectorAll("button")) {
    // A clicked button that kept the focus would be pressed again by the next Space or Enter.
    button.onmousedown = (event) => event.preventDefault();
    button.onclick = ({ detail: clicks }) => {
      const letter = button.dataset.key ?? "";
      if (clicks > 1 && !MAY_REPEAT.test(letter)) return;
      if (clicks && document.activeElement instanceof HTMLElement) document.activeElement.blur();
      listeners.onLetter(letter);
    };
  }
}

/** @param {KeyboardEvent} event @param {Listeners} listeners */
function keyInField({ key, target, repeat }, { onWordsKey }) {
  if (key.length === 1) typedAt = Date.now();
  if (repeat || (key !== "Enter" && key !== "Escape")) return;
  endTyping();
  /** @type {HTMLElement} */ (target).blur();
  if (target === wordsField) onWordsKey(key);
}

/** Whether the key works the focused button or checkbox. @param {string} key @param {EventTarget | null} target */
function presses(key, target) {
  if (target instanceof HTMLButtonElement) return key === " " || key === "Enter";
  return target instanceof HTMLInputElement && key === " ";
}

/** @param {KeyboardEvent} event @param {Listeners} listeners */
function keyOnPage(event, { letters, onLetter, onKey }) {
  const { key, target } = event;
  if (event.metaKey || event.altKey || (event.ctrlKey && !key.startsWith("Arrow"))) return;
  // A capital starts a sentence, unless Caps Lock made it.
  const letter = key.length === 1 && event.getModifierState("CapsLock") ? key.toLowerCase() : key;
  const isForControl = presses(key, target);
  const isOurs = key.length === 1 || /^(Arrow.+|Enter|Escape)$/.test(key);
  if (!isOurs || (key === " " && !isForControl && !isTyping())) return;
  if (event.repeat && !MAY_REPEAT.test(letter)) return event.preventDefault();
  if (isTyping() && (key === "Enter" || key === "Escape")) {
    endTyping();
  } else if (isForControl && !isTyping()) {
    return;
  } else if (key.length > 1) {
    if (!onKey(event)) return;
  } else if (isTyping() || !letters.includes(letter)) {
    takeAsText();
  } else {
    endTyping();
    // Words follow W even where there is no field for them.
    if (!onLetter(letter) && letter === "w") takeAsText();
  }
  event.preventDefault();
}
