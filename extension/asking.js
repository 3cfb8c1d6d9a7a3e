// What the panel asks its user for: secrets, files, and a point on a screenshot.

import { button, byId, element } from "./dom.js";

const LARGEST_FILES = 20 * 2 ** 20;
const dialog = byId("asking");

/** Shows a dialog. Resolves with what is given to `answer`, or with null if it is closed.
 * @param {(answer: (value: any) => void, cancel: HTMLElement) => Node[]} build @returns {Promise<any>} */
function ask(build) {
  return new Promise((resolve) => {
    const answer = (/** @type {any} */ value) => {
      resolve(value);
      dialog.close();
      dialog.replaceChildren();
    };
    dialog.oncancel = () => answer(null);
    dialog.replaceChildren(...build(answer, button("Cancel", () => answer(null))));
    dialog.showModal();
  });
}

/** @param {File} file @returns {Promise<string>} */
const inBase64 = (file) =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^data:.*?(,|$)/, ""));
    reader.readAsDataURL(file);
  });

/** @param {{secrets: string[], files: string[]}} needs @returns {Promise<{secrets: object, files: object} | null>} */
export const askForNeeds = ({ secrets, files }) =>
  ask((answer, cancel) => {
    const field = (/** @type {string} */ name, /** @type {string} */ type) => element("input", { type, required: true, autocomplete: "off", title: name });
    const [typed, chosen] = [secrets.map((name) => field(name, "password")), files.map((name) => field(name, "file"))];
    const labels = [...typed, ...chosen].map((input) => element("label", {}, input.type === "file" ? `The file ${input.title}` : `The secret {${input.title}}`, input));
    const note = element("p", { className: "note" }, `This goes to the paired server, which keeps it only ${files.length ? "until the next sentence" : "while the panel is connected"}.`);
    const onsubmit = async (/** @type {Event} */ event) => {
      event.preventDefault();
      if (chosen.reduce((sum, input) => sum + input.files[0].size, 0) > LARGEST_FILES)
        return Object.assign(note, { className: "failed", textContent: "The files may come to 20 MB at most." });
      const contents = await Promise.all(chosen.map(async (input) => [input.title, await inBase64(input.files[0])]));
      answer({ secrets: Object.fromEntries(typed.map((input) => [input.title, input.value])), files: Object.fromEntries(contents) });
    };
    return [element("form", { onsubmit }, ...labels, note, element("div", { className: "actions" }, element("button", { className: "primary" }, "Continue"), cancel))];
  });

/** @param {{image: string, shares: number[] | null}} picture @returns {Promise<number[] | null>} from 0 to 1, across and down */
export const askForPoint = ({ image, shares }) =>
  ask((answer, cancel) => {
    const shown = element("img", { src: `data:image/png;base64,${image}`, alt: "The page when the step ran" });
    const frame = element("div", { className: "screenshot" }, shown);
    const [x, y] = shares ?? [0, 0];
    shown.onload = () => frame.scrollTo(x * shown.width - frame.clientWidth / 2, y * shown.height - frame.clientHeight / 2);
    // The second half of a double click on the button that opened this is no answer.
    shown.onclick = (/** @type {MouseEvent} */ event) => event.detail === 1 && answer([event.offsetX / shown.width, event.offsetY / shown.height]);
    return [element("p", {}, "This is the page when the step ran. Click the element that you meant."), frame, element("div", { className: "actions" }, cancel)];
  });
