// Running a sentence, and showing and correcting its steps.

import { button, byId, element } from "./dom.js";

const KEPT = 50;

export class History {
  #running = 0;

  /** @param {import("./connection.js").Connection} connection */
  constructor(connection) {
    this.connection = connection;
  }

  /** Runs a job, and shows its steps as they finish. @param {object} request */
  async run(request, waiting = "Working…") {
    const note = element("p", { className: "note" }, waiting);
    const entry = element("li", {}, note);
    byId("history").prepend(entry);
    byId("history").children[KEPT]?.remove();
    byId("stop").disabled = !++this.#running;
    let explained = false;
    const reply = await this.connection.ask(request, (step) => {
      explained = Boolean(step.error);
      note.before(this.#shown(step));
    });
    byId("stop").disabled = !--this.#running;
    if (reply.type === "error" && !explained) Object.assign(note, { className: "failed", textContent: reply.message });
    else note.remove();
    if (!entry.children.length) entry.remove();
    return reply;
  }

  /** @param {any} step */
  #shown(step) {
    const actions = element("div", { className: "actions" });
    const settle = (/** @type {any} */ reply, /** @type {string} */ text) =>
      reply.type === "error" || actions.replaceChildren(element("span", { className: "note" }, text));
    const pick = async (/** @type {number | null} */ candidate) => {
      const waiting = candidate === null ? "Click the right element on the page." : "Working…";
      settle(await this.run({ type: "pick", step: step.step, candidate }, waiting), "Corrected");
    };
    const confirm = async () =>
      settle(await this.connection.ask({ type: "judge", record: step.record, status: "confirmed" }, undefined, false), "Confirmed");
    for (const [index, { category, text }] of step.candidates.entries())
      actions.append(button(`${index + 1}. ${text.slice(0, 30) || category}`, () => pick(index)));
    if (step.record) actions.append(button(step.target ? "Right" : "It is not there", confirm));
    if (step.grounded) actions.append(button(step.target ? "Correct it" : "Point at it", () => pick(null)));
    const text = step.error?.split("\nThe nearest:")[0] ?? step.text;
    const confidence = step.target ? element("small", {}, `${Math.round(step.target.confidence * 100)}%`) : "";
    return element("div", {}, element("p", { className: step.error ? "failed" : "passed" }, confidence, text), actions);
  }
}
