// Walking the page as it is drawn: through slots and shadow roots.

const CLOSED_ROOT = Symbol.for("sic.closedRoot");

/** @param {any} element @returns {ShadowRoot | undefined} */
const shadowOf = (element) => element.shadowRoot ?? element[CLOSED_ROOT];

/** @param {any} node @returns {any} */
const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;

/** @param {any} node @returns {Iterable<any>} */
function childrenOf(node) {
  const slotted = node.localName === "slot" ? node.assignedNodes() : [];
  return slotted.length ? slotted : (shadowOf(node) ?? node).childNodes;
}

/** @param {any} node @param {(element: any) => unknown} test */
function nearest(node, test) {
  for (; node; node = parentOf(node)) if (node.nodeType === Node.ELEMENT_NODE && test(node)) return node;
  return null;
}

/** @param {any} node @param {string} selector */
const closest = (node, selector) => nearest(node, (element) => element.matches(selector));

/** @param {any} outer @param {any} node */
const contains = (outer, node) => nearest(node, (element) => element === outer) !== null;

/** Every element and text node below `root` that is not display: none. @param {any} root */
function descendants(root, /** @type {any[]} */ found = []) {
  for (const node of childrenOf(root)) {
    if (node.nodeType === Node.TEXT_NODE) found.push(node);
    if (node.nodeType !== Node.ELEMENT_NODE || styleOf(node).display === "none") continue;
    found.push(node);
    if (!node.matches("select, textarea, canvas, iframe, noscript")) descendants(node, found);
  }
  return found;
}

/** Elements at a point, topmost first. @param {number} x @param {number} y @returns {any[]} */
function stackAt(x, y, /** @type {any} */ root = document) {
  /** @type {any[]} */
  const own = root.elementsFromPoint(x, y).filter((/** @type {Node} */ e) => e.getRootNode() === root);
  return own.flatMap((element) => {
    const shadow = shadowOf(element);
    return shadow ? [...stackAt(x, y, shadow), element] : [element];
  });
}

/** @type {Map<any, any>[]} */
const memories = [];

/** For code that outlives the call in which the script was evaluated. */
const forgetAnswers = () => memories.forEach((answers) => answers.clear());

/** Works each answer out once.
 * @template T @param {(element: any) => T} compute @returns {(element: any) => T} */
function remembered(compute) {
  const answers = new Map();
  memories.push(answers);
  return (element) => {
    if (!answers.has(element)) answers.set(element, compute(element));
    return answers.get(element);
  };
}

const styleOf = remembered((element) => getComputedStyle(element));

/** @param {string | null | undefined} text */
const tidy = (text) => (text ?? "").replace(/[\u00ad\u200b\ue000-\uf8ff]/g, "").replace(/\s+/g, " ").trim();
