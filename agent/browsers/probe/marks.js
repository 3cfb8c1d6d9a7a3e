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
  return layer;
}

/** @param {Box[]} boxes @param {boolean} numbered @param {string} seenIn the document that they were found in */
function drawMarks(boxes, numbered, seenIn) {
  if (seenIn !== DOCUMENT) return;
  const layer = markLayer();
  const colour = numbered ? "#c56a00" : "#d6336c";
  boxes.forEach(([x1, y1, x2, y2], index) => {
    const mark = layer.appendChild(document.createElement("div"));
    mark.style.cssText = `all: initial; position: absolute; left: ${x1}px; top: ${y1}px; width: ${x2 - x1}px;
      height: ${y2 - y1}px; outline: 3px solid ${colour}; outline-offset: 2px; border-radius: 3px; pointer-events: none`;
    if (!numbered) return;
    const number = mark.appendChild(document.createElement("b"));
    number.textContent = String(index + 1);
    number.style.cssText = `all: initial; position: absolute; left: 100%; top: -5px; margin-left: 5px; padding: 1px 6px;
      background: ${colour}; color: white; font: bold 14px sans-serif; pointer-events: none`;
  });
  setTimeout(() => layer.remove(), numbered ? 60_000 : 1200);
  addEventListener("wheel", () => layer.remove(), { once: true, passive: true });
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
    if (event.isTrusted) answer([event.clientX, event.clientY]);
  });
  addEventListener("keydown", (event) => event.key === "Escape" && answer(false), { once: true, capture: true });
  setTimeout(() => answer(false), 60_000);
}

Object.assign(CALLS, { clearMarks, drawMarks, askForPoint, pointed: () => state.pointed });
