import { Connection } from "./connection.js";
import { byId } from "./dom.js";
import { History } from "./history.js";
import { setUpTeaching } from "./teach.js";

const [server, token, sentence, status] = ["server", "token", "sentence", "status"].map(byId);

const connection = new Connection((state, text) => {
  if (status.textContent !== text) Object.assign(status, { className: state, textContent: text });
  if (state === "refused") byId("pairing").open = true;
  if (state !== "connected") return;
  byId("pairing").open = false;
  if (!document.activeElement?.matches("#lesson input")) sentence.focus();
});
const history = new History(connection);
setUpTeaching(connection);

/** Earlier sentences, for the arrow keys. They may hold passwords, so they are not stored. @type {string[]} */
const said = [];
let recalled = 0;

/** @param {boolean} preview */
function run(preview) {
  const text = sentence.value.trim();
  if (!text) return;
  history.do(text, preview);
  if (preview) return;
  recalled = said.push(text);
  sentence.value = "";
}

byId("ask").onsubmit = (/** @type {Event} */ event) => {
  event.preventDefault();
  run(false);
};
byId("preview").onclick = () => run(true);
byId("stop").onclick = () => connection.stop();

sentence.onkeydown = (/** @type {KeyboardEvent} */ event) => {
  if (event.key === "Enter" && event.shiftKey) run(true);
  else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
    recalled = Math.min(Math.max(recalled + (event.key === "ArrowUp" ? -1 : 1), 0), said.length);
    sentence.value = said[recalled] ?? "";
  } else return;
  event.preventDefault();
};
addEventListener("keydown", (event) => {
  const isEditing = /** @type {Element} */ (event.target).closest("#lesson, dialog");
  if (event.key === "Escape" && !isEditing) connection.stop();
});

byId("pair").onsubmit = (/** @type {Event} */ event) => {
  event.preventDefault();
  const address = server.value.trim();
  const pairing = { server: address.includes("://") ? address : `ws://${address}`, token: token.value.trim() };
  chrome.storage.local.set(pairing);
  Object.assign(status, { className: "", textContent: "Connecting…" });
  connection.connect(pairing.server, pairing.token);
};

/** @type {{server?: string, token?: string}} */
const saved = await chrome.storage.local.get(["server", "token"]);
if (saved.server && saved.token) {
  [server.value, token.value] = [saved.server, saved.token];
  status.textContent = "Connecting…";
  connection.connect(saved.server, saved.token);
}
