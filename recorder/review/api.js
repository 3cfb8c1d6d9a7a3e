// The requests that `sic review` answers.

import { tabName, token } from "./tab.js";

/**
 * @typedef {{id: number, version: string, screenshot: string, instruction: string, category: string | null,
 *   confidence: number, status: string, origin: string, url: string | null, refusal: string | null,
 *   bbox: number[] | null}} Entry
 * @typedef {{site: string, status: string, category: string}} Query
 * @typedef {{categories: [string | null, number, number][], sites: string[], statuses: string[]}} Summary
 * @typedef {{id: number, version: string, action: string, bbox?: number[] | null, instruction?: string}} Change
 * @typedef {{id: number, entry: Entry | null, problem: string | null}} Outcome
 */

export class RequestFailed extends Error {
  /** @param {string} message @param {number} [status] The HTTP status, if there was an answer. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {string} path @param {object} body */
async function request(path, body = {}) {
  let response, content;
  try {
    response = await fetch(path, { method: "POST", headers: { "X-Token": token() }, body: JSON.stringify(body) });
    content = await response.blob();
  } catch {
    throw new RequestFailed("No answer.");
  }
  if (!response.ok) throw new RequestFailed(JSON.parse(await content.text()).message, response.status);
  return content;
}

/** @param {string} path @param {object} [body] */
const call = async (path, body) => JSON.parse(await (await request(path, body)).text());

export const api = {
  /** @param {Query} query @returns {Promise<{ids: number[], entries: Entry[]}>} */
  queue: (query) => call("queue", query),
  /** @param {number[]} ids @returns {Promise<Entry[]>} */
  entries: (ids) => call("entries", { ids }),
  /** @returns {Promise<Summary>} */
  summary: () => call("summary"),
  /** @param {Change[]} changes @returns {Promise<Outcome[]>} */
  change: (changes) => call("change", { tab: tabName, changes }),
  /** @returns {Promise<Outcome[]>} */
  undo: () => call("undo", { tab: tabName }),
  /** @param {string} sha256 */
  screenshot: (sha256) => request(`screenshot/${sha256}`),
};
