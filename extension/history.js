// Running a sentence, and showing and correcting its steps.

import { askForNeeds, askForPoint } from "./asking.js";
import { button, byId, element } from "./dom.js";

const KEPT = 50;

export class History {
  #running = 0;

  /** @param {import("./connection.js").Connection} connection */
  constructor(connection) {
    this.connection = connection;
  }

  /** @param {string} sentence @param {boolean} preview */
  async do(sentence, preview) {
    let reply = await this.#run({ type: "do", sentence, preview });
    for (let given; reply.needs && (given = await askForNeeds(reply.needs)); ) reply = await this.#run({ type: "do", sentence, ...given });
  }

  /** Runs a job, and shows its steps as they finish. @param {{type: string} & Record<string, unknown>} request */
  async #run(request, waiting = "Working…") {
    const note = element("p", { className: "note" }, waiting);
    const entry = element("li", {}, note);
    byId("history").prepend(entry);
    byId("history").children[KEPT]?.remove();
    note.scrollIntoView({ block: "nearest" });
    byId("stop").disabled = !++this.#running;
    let explained = false;
    const reply = await this.connection.ask(request, (step) => {
      explained = Boolean(step.error);
      note.before(this.#shown(step, Boolean(request.preview)));
      note.scrollIntoView({ block: "nearest" });
    });
    byId("stop").disabled = !--this.#running;
    if (reply.type === "error" && !explained) Object.assign(note, { className: "failed", textContent: reply.message + (reply.code === "stopped" && entry.children.length < 2 ? " Nothing of this sentence was done." : "") });
    else note.remove();
    if (!entry.children.length) entry.remove();
    return reply;
  }

  /** @param {any} step @param {boolean} isPreview */
  #shown(step, isPreview) {
    const actions = element("div", { className: "actions" });
    /** A button that cannot be pressed again while it works, and gives way to `outcome` if it succeeds.
     * @param {string} text @param {string} outcome @param {() => Promise<any>} work */
    const offer = (text, outcome, work) =>
      actions.append(button(text, async () => {
        if (actions.inert) return;
        actions.inert = true;
        const reply = await work();
        actions.inert = false;
        if (reply && reply.type !== "error") actions.replaceChildren(element("span", { className: "note" }, outcome));
      }));
    const pick = (/** @type {object} */ choice, waiting = "Working…") => this.#run({ type: "pick", step: step.step, ...choice }, waiting);
    const correct = async () => {
      const picture = await this.#run({ type: "picture", step: step.step });
      const shares = picture.image && (await askForPoint(picture));
      return shares && pick({ shares });
    };
    const confirm = () => this.connection.ask({ type: "judge", record: step.record, status: "confirmed" }, undefined, false);
    for (const [candidate, name] of step.candidates.entries()) offer(`${candidate + 1}. ${name}`, "Corrected", () => pick({ candidate }));
    if (step.record && !step.ambiguous) offer(step.target ? "Right" : "It is not there", "Confirmed", confirm);
    if (step.grounded && step.target) offer("Correct it", "Corrected", correct);
    else if (step.grounded) offer("Point at it", "Corrected", () => pick({}, "Click the right element on the page."));
    const className = step.error ? "failed" : isPreview ? "previewed" : "passed";
    return element("div", {}, element("p", { className }, step.error ?? step.text), actions);
  }
}
