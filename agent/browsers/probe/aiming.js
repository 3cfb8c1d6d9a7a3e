// Where to click an element, and making sure that the click lands on it.

const INTERACTIVE = "a[href], button, input, select, textarea, [role=button], [role=checkbox], [role=link]";

/** @param {any} element */
const tagOf = (element) => `<${element.localName}${element.id ? ` id="${element.id}"` : ""}>`;

/** The boxes that it is drawn in: a link that wraps has several. @param {any} node @returns {Box[]} */
const partsOf = (node) => (node.nodeType === Node.TEXT_NODE ? rectsOf(node) : [...node.getClientRects()].map(toBox).filter(areaOf));

/** Whether a click on `hit` works `target`. @param {any} target @param {any} hit */
function works(target, hit) {
  if (!hit) return false;
  const element = target.nodeType === Node.TEXT_NODE ? parentOf(target) : target;
  const surface = surfaceOf(element) ?? element;
  if (hit === element || closest(hit, "label")?.control === element) return !closest(hit, "a[href]") || contains(closest(hit, "a[href]"), element);
  // A tab or menu item may be nothing but the link that it holds.
  if (element.role && contains(element, hit) && tidy(closest(hit, "a[href]")?.textContent) === (tidy(element.textContent) || null)) return true;
  if (contains(surface, hit)) return nearest(hit, (e) => e === surface || e === element || e.matches(INTERACTIVE)) === surface || contains(element, hit) && !closest(hit, INTERACTIVE);
  // A toggle or field may lie under the picture that its own wrapper draws, and text may leave clicks to its holder.
  if (element.matches("input, select, textarea")) return parentOf(parentOf(element))?.contains(hit) && !hit.matches(INTERACTIVE) && areaOf(boxOf(hit)) < areaOf(boxOf(surface)) * 3 + 2500;
  const isInert = styleOf(element).pointerEvents === "none" && !element.matches(INTERACTIVE);
  return (isInert || styleOf(element).display === "contents") && contains(hit, element);
}

/** The points to try, the likeliest first. @param {any} drawn @param {Box} view */
function pointsOn(drawn, view) {
  const boxes = partsOf(drawn).map((box) => intersect(box, view)).filter(areaOf);
  const isLarge = drawn.nodeType === Node.ELEMENT_NODE && !drawn.matches(`${EDITABLE}, canvas`) && (areaOf(boxOf(drawn)) > 12_000 || !boxes.length);
  const text = isLarge && descendants(drawn).find((node) => node.nodeType === Node.TEXT_NODE && isReadable(node) && works(drawn, parentOf(node)));
  const shares = [[0.5, 0.5], [0.2, 0.5], [0.8, 0.5], [0.5, 0.2], [0.5, 0.8], [0.05, 0.5], [0.95, 0.5]];
  const spread = (/** @type {Box} */ box) => shares.map(([x, y]) => [box[0] + widthOf(box) * x, box[1] + heightOf(box) * y]);
  return [...(text ? rectsOf(text).map((box) => intersect(box, view)).filter(areaOf).map(centreOf) : []), ...boxes.slice(0, 3).flatMap(spread)];
}

/** @param {any} element */
function isSliding(element) {
  const moves = (/** @type {any} */ a) =>
    a.playState === "running" && a.effect?.getComputedTiming().endTime !== Infinity && contains(a.effect.target, element) && !a.effect.pseudoElement &&
    a.effect.getKeyframes().some((/** @type {object} */ frame) => Object.keys(frame).some((key) => /^(transform|translate|scale|top|left|right|bottom|margin|height|maxHeight|width)/.test(key)));
  return document.getAnimations().some(moves);
}

/** Scrolls to a node if need be, and finds a point at which the pointer reaches it.
 * @param {number} handle @param {boolean} guarded @param {boolean} centred */
function aim(handle, guarded, centred) {
  const node = nodeOf(handle);
  const element = elementOf(handle);
  const drawn = node === element ? (surfaceOf(element) ?? element) : node;
  const holder = drawn === node ? element : drawn;
  const view = viewBox();
  const attempt = () => pointsOn(drawn, viewBox()).find(([x, y]) => works(node, stackAt(x, y)[0]));
  const isCut = () => partsOf(drawn).slice(0, 1).some((box) => heightOf(box) < heightOf(view) && areaOf(intersect(intersect(box, view), clipOf(clipperOf(holder)))) < areaOf(box) * 0.5);
  const before = String(partsOf(drawn)[0]);
  let point = centred || isCut() ? undefined : attempt();
  if (!point) {
    holder.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    forgetAnswers();
    point = attempt();
  }
  const [first] = pointsOn(drawn, viewBox());
  const top = first && stackAt(first[0], first[1])[0];
  const isInert = styleOf(element).pointerEvents === "none" && top && contains(top, element);
  if (point && guarded) guardClick(node);
  if (point) startWatching();
  const [box = boxOf(holder)] = partsOf(drawn);
  return {
    point: point ?? first ?? centreOf(box),
    box,
    obstacle: point ? "" : isInert ? "is disabled" : top ? `is covered by ${tagOf(top)}` : "is outside the window",
    has_scrolled: String(box) !== before,
    is_moving: isSliding(holder),
    view: viewBox(),
  };
}

/** Where a frame's own page starts, and what covers a point of it. @param {number} handle @param {number[]} point */
function passInto(handle, [x, y]) {
  const frame = elementOf(handle);
  const [left, top] = frameOrigin(frame);
  const hit = stackAt(left + x, top + y)[0];
  return { origin: [left, top], obstacle: hit === frame ? "" : hit ? `is covered by ${tagOf(hit)}` : "is outside the window", view: viewBox() };
}

/** Which of these, though drawn, lie under something else. @param {number[]} nodes */
const covered = (nodes) =>
  nodes.filter((handle) => {
    const node = nodeOf(handle);
    const element = elementOf(handle);
    const points = pointsOn(node === element ? (surfaceOf(node) ?? node) : node, intersect(viewBox(), clipOf(clipperOf(element))));
    const isBar = (/** @type {any} */ hit) => nearest(hit, (e) => /fixed|sticky/.test(styleOf(e).position) && heightOf(boxOf(e)) < 130);
    return points.length && !points.some(([x, y]) => works(node, stackAt(x, y)[0]) || isBar(stackAt(x, y)[0]));
  });

/** Stops the coming click unless it lands on the target: the page may move at the last instant. @param {any} target */
function guardClick(target) {
  const guard = new AbortController();
  state.guard?.abort();
  Object.assign(state, { guard, missed: false });
  /** @type {boolean | undefined} */
  let hit;
  const check = (/** @type {any} */ event) => {
    if (!event.isTrusted) return;
    forgetAnswers();
    hit ??= target.isConnected && works(target, stackAt(event.clientX, event.clientY)[0]);
    if (hit) return;
    state.missed = true;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick", "auxclick", "contextmenu"])
    addEventListener(type, check, { capture: true, signal: guard.signal });
}

/** Ends an action, and says whether the guard stopped it. */
function release() {
  const { missed } = state;
  state.guard?.abort();
  state.missed = false;
  endAction();
  return Boolean(missed);
}

/** The control that a click on this element works. @param {any} element */
function controlFor(element) {
  const label = closest(element, "label");
  const isControl = (/** @type {any} */ e) => CONTROL_ROLES.has(roleOf(e)) || (styleOf(e).cursor === "pointer" && styleOf(parentOf(e) ?? e).cursor !== "pointer");
  const own = nearest(element, (e) => CONTROL_ROLES.has(roleOf(e))) ?? nearest(element, isControl);
  return label?.control && !(own && label.contains(own) && own.matches(INTERACTIVE)) ? label.control : own;
}

/** What an element holds now. @param {number} handle */
function factsOf(handle) {
  const element = elementOf(handle);
  const role = roleOf(element);
  state.focused = focused();
  return { states: statesOf(element, role || "clickable"), value: heldBy(element, role), entered: element.value ?? null, text: tidy(element.innerText ?? element.textContent) };
}
