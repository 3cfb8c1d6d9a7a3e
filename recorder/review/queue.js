// The records that the filters chose, and the reviewer's place among them.

import { api } from "./api.js";

/** @import {Entry, Query} from "./api.js" */

/** How many records on each side of the current one are fetched. */
const REACH = 75;

class Queue {
  /** The queue as it was opened, so that a restored record returns to its place. @type {number[]} */
  #opened = [];
  /** @type {Set<number>} */
  #deleted = new Set();
  /** @type {Map<number, Entry>} */
  entries = new Map();
  /** @type {Set<number>} */
  judged = new Set();
  /** @type {number[]} */
  ids = [];
  /** One past the last record is the end, where a key has nothing to judge a second time. */
  position = 0;

  /** @returns {Entry | undefined} */
  get current() {
    return this.entries.get(this.ids[this.position]);
  }

  get isAtEnd() {
    return this.position >= this.ids.length;
  }

  get wasEmpty() {
    return !this.#opened.length;
  }

  /** @param {Query} query */
  async open(query) {
    const { ids, entries } = await api.queue(query);
    this.#opened = this.ids = ids;
    this.entries = new Map(entries.map((entry) => [entry.id, entry]));
    this.#deleted.clear();
    this.judged.clear();
    this.position = 0;
  }

  /** @param {number} position */
  moveTo(position) {
    this.position = Math.max(Math.min(position, this.ids.length), 0);
  }

  /** Whether the record is in the queue. @param {number} id */
  goTo(id) {
    const index = this.ids.indexOf(id);
    if (index >= 0) this.position = index;
    return index >= 0;
  }

  /** The ids from `before` places back to just short of `after` places on. @param {number} before @param {number} after */
  around(before, after) {
    return this.ids.slice(Math.max(this.position - before, 0), this.position + after);
  }

  /** @param {number} reach */
  missing(reach) {
    return this.around(reach, reach).filter((id) => !this.entries.has(id));
  }

  /** Fetches the records near the current one, and drops those that were deleted elsewhere. */
  async fill() {
    for (let wanted; (wanted = this.missing(REACH)).length; ) {
      for (const entry of await api.entries(wanted)) this.entries.set(entry.id, entry);
      this.setDeleted(wanted.filter((id) => !this.entries.has(id)), true);
    }
  }

  /** The place stays on the current record, or passes to the next. @param {number[]} ids @param {boolean} isDeleted */
  setDeleted(ids, isDeleted) {
    if (ids.every((id) => this.#deleted.has(id) === isDeleted)) return;
    const passed = this.isAtEnd ? this.#opened : this.#opened.slice(0, this.#opened.indexOf(this.ids[this.position]));
    for (const id of ids) this.#deleted[isDeleted ? "add" : "delete"](id);
    const remains = (/** @type {number} */ id) => !this.#deleted.has(id);
    this.ids = this.#opened.filter(remains);
    this.position = passed.filter(remains).length;
  }
}

export const queue = new Queue();
