// Saves verdicts and undoes them. The page moves on at once, so a key always means the record that is showing.

import { api } from "./api.js";
import { drafts } from "./drafts.js";
import { query } from "./filters.js";
import { forgetUnsaved, reportUnsaved, say } from "./messages.js";
import { queue } from "./queue.js";
import { inTurn, load, session } from "./session.js";
import { refreshSummarySoon } from "./summary.js";

/** @import {Entry, Outcome} from "./api.js" */

/** The records whose verdicts a failure cut off, oldest first. @type {number[]} */
export const unsent = [];
let saving = 0;
export const isSaving = () => saving > 0;

/** @param {{id: number}[]} records */
const named = (records) => (records.length === 1 ? `#${records[0].id}` : `${records.length} records`);

/** @param {Entry[]} entries @param {"confirm" | "reject" | "delete"} verdict */
export function judge(entries, verdict) {
  const ids = entries.map(({ id }) => id);
  const sent = new Map(ids.map((id) => [id, drafts.get(id)]));
  for (const id of ids) queue.judged.add(id);
  if (verdict === "delete") queue.setDeleted(ids, true);
  saving++;
  inTurn(async () => {
    const changes = entries.map(({ id, version }) => {
      const draft = verdict === "confirm" ? sent.get(id) : undefined;
      return { id, version, ...draft, action: draft?.bbox === null ? "absent" : verdict };
    });
    let outcomes;
    try {
      if (session.failure) throw session.failure;
      outcomes = await api.change(changes);
    } catch (error) {
      unsent.push(...ids);
      for (const id of ids) queue.judged.delete(id);
      say(`Not saved: ${unsent.map((id) => `#${id}`).join(", ")}`);
      throw error;
    } finally {
      saving--;
    }
    for (const outcome of outcomes) {
      if (!outcome.problem && drafts.get(outcome.id) === sent.get(outcome.id)) drafts.delete(outcome.id);
      takeIn(outcome);
    }
    const saved = outcomes.filter(({ problem }) => !problem);
    const status = saved.length === 1 ? (saved[0].entry?.status ?? "deleted") : "confirmed";
    say(saved.length ? `${named(saved)} ${status}` : `${named(outcomes)} not saved`);
    refreshSummarySoon();
  });
}

/** @param {Outcome} outcome */
function takeIn({ id, entry, problem }) {
  if (!problem) {
    // In place, so that a second verdict that waits its turn goes out with the new version.
    Object.assign(queue.entries.get(id) ?? {}, entry);
    return forgetUnsaved(id);
  }
  putBack({ id, entry, problem });
  queue.judged.delete(id);
  reportUnsaved(id, problem, entry ? () => load(() => reveal(id)) : undefined);
}

/** @param {Outcome} outcome */
function putBack({ id, entry }) {
  if (entry) queue.entries.set(id, entry);
  queue.setDeleted([id], !entry);
}

/** Goes to a record, which may have left the queue before the last reload. @param {number} id */
async function reveal(id) {
  if (queue.goTo(id)) return true;
  const filters = query();
  if (!(await api.queue(filters)).ids.includes(id)) return false;
  await queue.open(filters);
  return queue.goTo(id);
}

export function undo() {
  load(async () => {
    if (session.failure) return;
    const outcomes = await api.undo();
    outcomes.forEach(putBack);
    const restored = outcomes.filter(({ problem }) => !problem);
    const kept = outcomes.filter(({ problem }) => problem);
    const sentences = [];
    if (restored.length) {
      for (const { id } of restored) queue.judged.delete(id);
      const isShown = await reveal(restored[0].id);
      await queue.fill();
      sentences.push(`${named(restored)} restored${isShown ? "" : ", outside these filters"}.`);
    }
    for (const { id, problem } of kept) sentences.push(`#${id} cannot be undone. ${problem}`);
    say(sentences.join(" ") || "Nothing to undo in this tab.");
    refreshSummarySoon();
  });
}
