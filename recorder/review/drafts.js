// Edits that are not saved yet. Each stays with its record, and every view and verdict goes by it.

/** @import {Entry} from "./api.js" */
/** @typedef {{instruction?: string, bbox?: number[] | null}} Draft A null box means absent. */

/** @type {Map<number, Draft>} */
export const drafts = new Map();

/** The record as the reviewer sees it. @param {Entry} entry @returns {Entry} */
export const edited = (entry) => ({ ...entry, ...drafts.get(entry.id) });

/** @param {Entry} entry @param {Draft} draft */
export function edit(entry, draft) {
  drafts.set(entry.id, { ...drafts.get(entry.id), ...draft });
}

/** @param {Entry} entry @param {keyof Draft} part */
export function discard(entry, part) {
  const rest = { ...drafts.get(entry.id) };
  delete rest[part];
  if (Object.keys(rest).length) drafts.set(entry.id, rest);
  else drafts.delete(entry.id);
}

/** No box for several elements that fit: to trust that would say that none does. @param {Entry} entry */
export const isAmbiguous = (entry) =>
  entry.refusal === "ambiguous" && !entry.bbox && drafts.get(entry.id)?.bbox === undefined;
