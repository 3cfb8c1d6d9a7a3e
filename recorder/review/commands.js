// What each key does, and when it can be used.

import { wordsField } from "./card.js";
import { discard, drafts, edit, edited, isAmbiguous } from "./drafts.js";
import { choose, isGrid } from "./filters.js";
import { sheetSize, shownCount, ticked } from "./grid.js";
import { say } from "./messages.js";
import { middleBox, nudged } from "./picture.js";
import { queue } from "./queue.js";
import { session } from "./session.js";
import { judge, undo } from "./verdicts.js";

/** @import {Entry} from "./api.js" */
/** @typedef {() => (() => unknown) | false | undefined} Command Gives what it would do now, if anything. */

const isSettled = () => !session.failure && !session.loading;

/** The one record that is showing. */
const single = () => (isSettled() && !isGrid() ? queue.current : undefined);

/** @param {(entry: Entry) => unknown} action @returns {Command} */
const onRecord = (action) => () => {
  const entry = single();
  return entry && (() => action(entry));
};

/** @param {number} direction */
function step(direction) {
  const stride = isGrid() ? (direction > 0 && shownCount()) || sheetSize() : 1;
  queue.moveTo(queue.position + direction * stride);
}

/** Trusts the words and the box as they are showing. Says whether it could. @param {Entry} entry */
function confirm(entry) {
  if (!edited(entry).instruction.trim()) say("The instruction is blank. W edits it, and Escape brings the old one back.");
  else if (isAmbiguous(entry)) say("Several elements fit, so there is no box to confirm.");
  else {
    judge([entry], "confirm");
    return true;
  }
  return false;
}

/** @param {Entry} entry */
const confirmAndGoOn = (entry) => confirm(entry) && step(1);

function confirmSheet() {
  judge(ticked(), "confirm");
  step(1);
}

/** @param {Entry} entry @param {number[] | null} bbox */
function saveBox(entry, bbox) {
  edit(entry, { bbox });
  confirmAndGoOn(entry);
}

/** @type {Record<string, Command>} */
export const COMMANDS = {
  c: () => (isGrid() ? isSettled() && ticked().length > 0 && confirmSheet : onRecord(confirmAndGoOn)()),
  a: onRecord((entry) => saveBox(entry, null)),
  r: onRecord((entry) => {
    judge([entry], "reject");
    step(1);
  }),
  d: onRecord((entry) => judge([entry], "delete")),
  b: onRecord((entry) => {
    edit(entry, { bbox: edited(entry).bbox ?? middleBox() });
    say("Arrows move the box, Shift resizes, Ctrl takes long steps. Enter saves and Escape cancels. Or drag on the picture.");
  }),
  w: onRecord(() => {
    wordsField.focus();
    wordsField.select();
  }),
  u: () => !session.failure && undo,
  j: () => isSettled() && !queue.isAtEnd && (() => step(1)),
  k: () => isSettled() && queue.position > 0 && (() => step(-1)),
  g: () => !session.failure && (() => choose({ view: isGrid() ? "" : "grid" })),
};

/** @param {string} letter */
export function onLetter(letter) {
  const action = COMMANDS[letter]();
  if (action) action();
  session.onChange();
  return Boolean(action);
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const [entry, { key }] = [single(), event];
  if (!entry) return false;
  const draft = drafts.get(entry.id);
  if (key === "Escape") {
    drafts.delete(entry.id);
    say("");
  } else if (key === "Enter" && draft) confirmAndGoOn(entry);
  else if (key !== "Enter" && draft?.bbox) edit(entry, { bbox: nudged(draft.bbox, event) });
  else if (key === "ArrowDown" || key === "ArrowUp") step(key === "ArrowDown" ? 1 : -1);
  else return false;
  session.onChange();
  return true;
}

/** New words stay on their record, whose box may need a change too. @param {string} key */
export function onWordsKey(key) {
  const entry = single();
  if (entry && key === "Escape") discard(entry, "instruction");
  else if (entry && drafts.has(entry.id)) confirm(entry);
  session.onChange();
}

export function onWordsInput() {
  if (queue.current) edit(queue.current, { instruction: wordsField.value });
  session.onChange();
}

/** @param {number[]} box */
export function onBoxDrawn(box) {
  const entry = single();
  if (entry) saveBox(entry, box);
  session.onChange();
}
