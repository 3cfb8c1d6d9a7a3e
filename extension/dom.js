// Text goes into the panel only as text.

/** @param {string} id @returns {any} */
export const byId = (id) => document.getElementById(id);

/** @param {string} tag @param {object} properties @param {(Node | string)[]} children @returns {any} */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} text @param {() => unknown} onclick */
export const button = (text, onclick) => element("button", { type: "button", onclick }, text);
