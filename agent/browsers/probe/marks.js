// What the extension draws on a page.

function clearMarks() {
  state.marks?.remove();
}

/** A layer over the whole window, above even a modal dialog. */
function markLayer() {
  clearMarks();
  const layer = (state.marks = document.createElement("sic-marks"));
  layer.popover = "manual";
  layer.style.cssText = "all: initial; position: fixed; inset: 0; pointer-events: none";
  document.documentElement.append(layer);
  layer.showPopover();
  addEventListener("sic-release", () => layer.remove(), { once: true });
  return layer;
}

/** Outlines that stay on their elements. @param {number[][]} entries each a number and a handle
 * @param {"done" | "preview" | "choices"} style @param {string} seenIn the document that they were found in */
function drawMarks(entries, style, seenIn) {
  if (seenIn !== DOCUMENT) return;
  const layer = markLayer();
  const [line, colour] = { done: ["solid", "#0b7a3b"], preview: ["dashed", "#1864ab"], choices: ["solid", "#c56a00"] }[style];
  const marks = entries.map(([number, handle]) => {
    const mark = layer.appendChild(document.createElement("div"));
    mark.style.cssText = `all: initial; position: absolute; outline: 3px ${line} ${colour}; outline-offset: 2px; border-radius: 3px; pointer-events: none`;
    const label = Object.assign(document.createElement("b"), { textContent: number });
    label.style.cssText = `all: initial; position: absolute; left: 100%; top: -5px; margin-left: 5px; padding: 1px 6px;
      background: ${colour}; color: white; font: bold 14px sans-serif; pointer-events: none`;
    if (style !== "done") mark.append(label);
    return { mark, node: handled.get(handle)?.deref() };
  });
  const follow = () => {
    forgetAnswers();
    for (const { mark, node } of marks) {
      const box = node?.isConnected && partsOf(node.nodeType === Node.TEXT_NODE ? node : (surfaceOf(node) ?? node))[0];
      const place = box && { left: `${box[0]}px`, top: `${box[1]}px`, width: `${widthOf(box)}px`, height: `${heightOf(box)}px` };
      Object.assign(mark.style, { display: box ? "block" : "none" }, place);
    }
    if (layer.isConnected) requestAnimationFrame(follow);
  };
  follow();
  setTimeout(() => layer.remove(), style === "done" ? 1200 : 60_000);
}

/** The user's next click goes to `state.pointed`, and not to the page. Escape makes it false. */
function askForPoint() {
  const layer = markLayer();
  state.pointed = null;
  layer.style.cssText += "; pointer-events: auto; cursor: crosshair; box-shadow: inset 0 0 0 4px #d6336c";
  const answer = (/** @type {number[] | false} */ point) => {
    state.pointed ??= point;
    layer.remove();
  };
  layer.addEventListener("click", (event) => {
    event.stopPropagation();
    if (!event.isTrusted) return;
    answer([event.clientX, event.clientY]);
    // The second half of a double click is not for the page.
    const holdSecond = (/** @type {any} */ later) => later.detail > 1 && hold(later);
    for (const type of ["mousedown", "mouseup", "click", "dblclick"]) addEventListener(type, holdSecond, { capture: true, signal: AbortSignal.timeout(700) });
  });
  addEventListener("keydown", (event) => event.key === "Escape" && answer(false), { once: true, capture: true });
  setTimeout(() => answer(false), 60_000);
}

Object.assign(CALLS, { clearMarks, drawMarks, askForPoint, pointed: () => ("pointed" in state ? state.pointed : false) });
