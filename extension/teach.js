// Teaching by showing, and harvesting.

import { button, byId, element } from "./dom.js";

/** @param {import("./connection.js").Connection} connection */
export function setUpTeaching(connection) {
  const [toggle, lesson, note] = ["teach", "lesson", "teach-note"].map(byId);
  let stopped = Promise.resolve();

  /** @param {boolean} on */
  function showRecording(on) {
    document.body.classList.toggle("recording", on);
    toggle.textContent = on ? "Stop teaching" : "Teach";
    for (const id of ["sentence", "go", "preview", "harvest"]) byId(id).disabled = on;
    chrome.action.setBadgeText({ text: on ? "REC" : "" });
  }

  /** @param {{sentence: string, record: number | null}} taught */
  function addStep({ sentence, record }) {
    const judge = (/** @type {object} */ verdict) => record && connection.ask({ type: "judge", record, ...verdict }, undefined, false);
    const text = element("input", { value: sentence, ariaLabel: `Step ${lesson.children.length + 1}` });
    text.onchange = () => judge({ status: "confirmed", instruction: text.value });
    const remove = button("Remove", () => {
      judge({ status: "rejected" });
      item.remove();
    });
    const item = element("li", {}, text, remove);
    lesson.append(item);
    byId("saving").hidden = false;
    note.textContent = "Recording. Use the page as usual.";
  }

  async function teach() {
    lesson.replaceChildren();
    showRecording(true);
    const reply = await connection.ask({ type: "teach" }, addStep);
    showRecording(false);
    note.textContent = reply.code === "stopped" ? "" : (reply.message ?? "");
  }

  /** @param {string} format @param {string} name */
  async function save(format, name) {
    if (document.body.classList.contains("recording")) connection.stop();
    await stopped;
    const steps = [...lesson.querySelectorAll("input")].map((input) => input.value);
    const reply = await connection.ask({ type: "script", format, steps }, undefined, false);
    if (reply.type === "error") note.textContent = reply.message;
    else element("a", { href: URL.createObjectURL(new Blob([reply.text])), download: name }).click();
  }

  toggle.onclick = () => (document.body.classList.contains("recording") ? connection.stop() : (stopped = teach()));
  byId("save-steps").onclick = () => save("steps", "taught.txt");
  byId("save-test").onclick = () => save("pytest", "test_taught.py");
  byId("harvest").onclick = async () => {
    note.textContent = "Harvesting…";
    const reply = await connection.ask({ type: "harvest" });
    note.textContent = reply.message ?? `Labelled ${reply.controls} controls, as ${reply.records} new records.`;
  };
  addEventListener("pagehide", () => showRecording(false));
}
