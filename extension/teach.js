// Teaching by showing, and harvesting.

import { button, byId, element } from "./dom.js";

const RECORDING = "Recording. Use the page as usual.";

/** @param {import("./connection.js").Connection} connection */
export function setUpTeaching(connection) {
  const [toggle, lesson, note, close] = ["teach", "lesson", "teach-note", "close-lesson"].map(byId);
  const isRecording = () => document.body.classList.contains("recording");
  let stopped = Promise.resolve();
  let isSaved = true;
  /** The input of the step that the server told last. @type {any} */
  let newest;

  /** @param {boolean} on */
  function showRecording(on) {
    document.body.classList.toggle("recording", on);
    toggle.textContent = on ? "Stop teaching" : "Teach";
    byId("harvest").hidden = on;
    for (const id of ["sentence", "go", "preview", "harvest"]) byId(id).disabled = on;
    [byId("add-check").hidden, close.hidden] = [!on, on];
    chrome.action.setBadgeText({ text: on ? "REC" : "" });
  }

  /** Shows under each step what is wrong with it. @param {string} format */
  async function check(format = "steps") {
    const items = [...lesson.children];
    const reply = await connection.ask({ type: "script", format, steps: items.map((item) => item.firstChild.value) }, undefined, false);
    items.forEach((item, at) => (item.lastChild.textContent = reply.problems?.[at] ?? ""));
    return reply;
  }

  /** @param {{sentence: string, record: number | null, replaces: boolean}} taught */
  function addStep({ sentence, record, replaces }) {
    [isSaved, byId("saving").hidden, close.textContent, note.textContent] = [false, false, "Close lesson", RECORDING];
    byId("add-check").textContent = "Add a check";
    if (!sentence) return;
    if (replaces && newest?.isConnected) return void (newest.value = sentence);
    const text = (newest = element("input", { value: sentence, ariaLabel: `Step ${lesson.children.length + 1}` }));
    // Nobody has checked that the new words mean the old box.
    const distrust = () => record && connection.ask({ type: "judge", record, status: "rejected" }, undefined, false);
    text.onchange = () => {
      isSaved = false;
      distrust();
      check();
    };
    const remove = button("Remove", () => {
      distrust();
      item.remove();
    });
    const item = element("li", {}, text, remove, element("p", { className: "failed" }));
    lesson.append(item);
    item.scrollIntoView({ block: "nearest" });
  }

  async function teach() {
    showRecording(true);
    const reply = await connection.ask({ type: "teach" }, addStep);
    showRecording(false);
    note.textContent = reply.code === "stopped" ? "Teaching has stopped." : (reply.message ?? "");
  }

  /** @param {string} format @param {string} name */
  async function save(format, name) {
    if (isRecording()) connection.stop();
    await stopped;
    const reply = await check(format);
    const problem = reply.type === "error" ? reply.message : reply.problems.some(Boolean) && "Mend or remove the marked steps, and save again.";
    note.textContent = problem || "";
    if (problem) return;
    element("a", { href: URL.createObjectURL(new Blob([reply.text])), download: name }).click();
    isSaved = true;
  }

  toggle.onclick = (/** @type {MouseEvent} */ event) => event.detail < 2 && (isRecording() ? connection.stop() : (stopped = teach()));
  byId("save-steps").onclick = () => save("steps", "taught.txt");
  byId("save-test").onclick = () => save("pytest", "test_taught.py");
  byId("add-check").onclick = () => {
    const on = byId("add-check").textContent === "Add a check";
    connection.askForCheck(on);
    byId("add-check").textContent = on ? "Cancel the check" : "Add a check";
    note.textContent = on ? "Click the text, field or checkbox to check." : RECORDING;
  };
  close.onclick = (/** @type {MouseEvent} */ event) => {
    if (event.detail > 1) return;
    if (!isSaved && close.textContent === "Close lesson") return void (close.textContent = "Discard the unsaved steps");
    lesson.replaceChildren();
    [byId("saving").hidden, close.textContent, note.textContent] = [true, "Close lesson", ""];
  };
  byId("harvest").onclick = async () => {
    note.textContent = "Harvesting…";
    const reply = await connection.ask({ type: "harvest" });
    note.textContent = reply.message ?? `Labelled ${reply.controls} controls, as ${reply.records} new records.`;
  };
  addEventListener("pagehide", () => showRecording(false));
}
