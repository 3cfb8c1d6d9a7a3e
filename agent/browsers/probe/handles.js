// The numbers by which Python refers to this document's nodes.

/** Kept from one call to the next. @type {any} */
const state = {};
const DOCUMENT = Math.random().toString(36).slice(2);

/** @type {WeakMap<object, number>} */
const handles = new WeakMap();
/** @type {Map<number, WeakRef<any>>} */
const handled = new Map();
const forgetting = new FinalizationRegistry((/** @type {number} */ handle) => handled.delete(handle));
let lastHandle = 0;

/** @param {object} node */
function handleOf(node) {
  let handle = handles.get(node);
  if (!handle) {
    handles.set(node, (handle = ++lastHandle));
    handled.set(handle, new WeakRef(node));
    forgetting.register(node, handle);
  }
  return handle;
}

/** @param {number} handle @returns {any} */
function nodeOf(handle) {
  const node = handled.get(handle)?.deref();
  if (!node?.isConnected) throw new Error("The page replaced the element.");
  return node;
}

/** @param {number} handle @returns {any} */
function elementOf(handle) {
  const node = nodeOf(handle);
  return node.nodeType === Node.TEXT_NODE ? parentOf(node) : node;
}
