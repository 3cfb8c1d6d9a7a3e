// Starts the page, and draws it again after each change.

import { showCard, wordsField } from "./card.js";
import { COMMANDS, onBoxDrawn, onKey, onLetter, onWordsInput, onWordsKey } from "./commands.js";
import { byId } from "./dom.js";
import { choose, isGrid, onFilter, query } from "./filters.js";
import { LARGEST_SHEET, sheetSize, showGrid, ticked } from "./grid.js";
import { listen } from "./keys.js";
import { showList } from "./list.js";
import { reportUnsaved, say, sayIfSlow } from "./messages.js";
import { endNotice, failureNotice, showNotice } from "./notices.js";
import { onDrawn } from "./picture.js";
import { queue } from "./queue.js";
import { screenshot } from "./screenshots.js";
import { inTurn, load, session } from "./session.js";
import { refreshSummary } from "./summary.js";
import { takeToken } from "./tab.js";
import { isSaving, unsent } from "./verdicts.js";

const PICTURES_AHEAD = 3;
let isOpen = false;
let isFilling = false;
/** The record whose followers' pictures were last fetched. @type {number | undefined} */
let lookedAheadFrom;

/** Reads the queue afresh. After a failure it goes back to where the work stopped. */
function open() {
  load(async () => {
    const resumeAt = session.failure && (unsent[0] ?? queue.current?.id);
    try {
      await Promise.all([queue.open(query()), refreshSummary()]);
    } catch (error) {
      session.failure = null; // the newer failure is the true one
      throw error;
    }
    if (resumeAt) queue.goTo(resumeAt);
    for (const id of unsent.splice(0)) reportUnsaved(id, "Judge it again.");
    session.failure = null;
    isOpen = true;
    say("");
  });
}

const nextSteps = {
  retry: open,
  showAll() {
    choose({ site: "", status: "", category: "" });
    open();
  },
};

/** @param {number} id */
function openRecord(id) {
  queue.goTo(id);
  choose({ view: "" });
  render();
}

function render() {
  const { failure, loading } = session;
  const ids = failure ? [] : queue.around(0, isGrid() ? sheetSize() : 1);
  const fetched = ids.flatMap((id) => queue.entries.get(id) ?? []);
  const shown = fetched.length === ids.length ? fetched : [];
  showCard(isGrid() ? undefined : shown[0]);
  showGrid(isGrid() ? shown : [], { onOpen: openRecord, onChange: showActions, judged: queue.judged });
  showNotice(failure ? failureNotice(failure, nextSteps) : isOpen && queue.isAtEnd ? endNotice(nextSteps) : null);
  showList(openRecord);
  showActions();
  const span = `${queue.position + 1}${ids.length > 1 ? `–${queue.position + ids.length}` : ""}`;
  byId("progress").textContent = ids.length ? `${span} of ${queue.ids.length}` : "";
  for (const view of [byId("card"), byId("sheet"), byId("records")]) view.inert = Boolean(loading || failure);
  document.getElementsByTagName("main")[0].ariaBusy = String(loading > 0);
  sayIfSlow(session.waiting > 0);
  if (!failure && !loading) fetchAhead();
}

function showActions() {
  for (const button of byId("actions").querySelectorAll("button")) button.disabled = !COMMANDS[button.dataset.key ?? ""]();
  byId("confirm").textContent = isGrid() ? `Confirm ${ticked().length}` : "Confirm";
  byId("toggle-grid").ariaPressed = String(isGrid());
}

function fetchAhead() {
  if (!isGrid() && lookedAheadFrom !== queue.current?.id) {
    lookedAheadFrom = queue.current?.id;
    for (const id of queue.around(0, 1 + PICTURES_AHEAD)) {
      const entry = queue.entries.get(id);
      if (entry) screenshot(entry.screenshot);
    }
  }
  if (isFilling || !queue.missing(LARGEST_SHEET).length) return;
  isFilling = true;
  inTurn(() => queue.fill().finally(() => (isFilling = false)));
}

session.onChange = render;
listen({ letters: Object.keys(COMMANDS), onLetter, onKey, onWordsKey });
wordsField.oninput = onWordsInput;
onDrawn(onBoxDrawn);
onFilter(open);
addEventListener("resize", render);
// An address that differs only in its token does not load the page again.
addEventListener("hashchange", () => {
  takeToken();
  open();
});
addEventListener("beforeunload", (event) => {
  if (isSaving()) event.preventDefault();
});
takeToken();
open();
