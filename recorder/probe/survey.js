// Labels everything in view.

/** Hit tests skip what ignores the pointer, though it is drawn. @template T @param {() => T} work */
function withEverythingHittable(work) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { pointer-events: auto !important }");
  document.adoptedStyleSheets.push(sheet);
  try {
    return work();
  } finally {
    document.adoptedStyleSheets.pop();
  }
}

/** Of nested controls, the one a person means: a whole card that is a link is none. @param {any[]} elements */
function controlsAmong(elements) {
  const wraps = (/** @type {any} */ element) =>
    ["link", "button", "tab"].includes(categoryOf(element) ?? "") &&
    (heightOf(boxOf(element)) > 130 || element.querySelector("a[href], input:not([type=hidden]), select"));
  const controls = new Set();
  for (const element of elements) {
    if (!categoryOf(element) || wraps(element)) continue;
    if (!nearest(parentOf(element), (outer) => controls.has(outer))) controls.add(element);
  }
  return controls;
}

function survey() {
  const nodes = descendants(document.documentElement);
  const near = [-50, -50, innerWidth + 50, innerHeight + 50];
  const elements = nodes.filter(
    (node) => node.nodeType === Node.ELEMENT_NODE && areaOf(intersect(boxOf(node), near)) > 0,
  );
  const hiddenToggles = elements.flatMap((element) => (element.control?.matches(TOGGLE) ? [element.control] : []));
  const controls = controlsAmong([...new Set([...elements, ...hiddenToggles])]);
  const labels = new Set([...controls].flatMap(labelsOf));
  /** @type {any[]} */
  const items = [];
  const toggleBoxes = /** @type {Box[]} */ ([]);
  for (const control of controls)
    for (const { element, box } of drawnParts(control)) {
      const sight = seen(element, box);
      if (!sight) continue;
      items.push({ ...describe(control), box: sight.box, covered: sight.covered });
      if (["checkbox", "radio"].includes(categoryOf(control) ?? "")) toggleBoxes.push(box);
    }
  for (const element of elements) {
    const glyph = glyphBox(element);
    const category = glyph ? "glyph" : regionOf(element);
    if (!category || closest(parentOf(element), "svg")) continue;
    if (glyph && toggleBoxes.some((box) => areaOf(intersect(box, glyph)) > 0)) continue;
    if (category === "image" && categoryOf(nearest(element, (e) => controls.has(e)) ?? element) === "image") continue;
    const sight = seen(element, glyph ?? boxOf(element));
    const name = tidy(element.getAttribute("alt"));
    const icon = glyph ? iconHintOf(element) : "";
    if (sight) items.push({ category, name, name_shown: false, icon, box: sight.box, covered: sight.covered });
  }
  const ownerOf = remembered((element) => nearest(element, (e) => controls.has(e) || labels.has(e)));
  for (const { element, box, text, exact, owner } of textLines(nodes, ownerOf)) {
    const sight = seen(element, box, clipOf(element));
    if (!sight) continue;
    const typed = element.isContentEditable || (element.matches(`${TYPED_INPUT}, textarea`) && element.value);
    const line = { name: typed ? "" : tidy(text), name_shown: exact && !sight.cut && !typed, owned: Boolean(owner) };
    items.push({ category: "text", ...line, box: sight.box, covered: sight.covered });
  }
  return items;
}

/** Where a frame's page is drawn, and which of its boxes can be seen from here.
 * @param {any} frame @param {any[]} items */
function placeFrameItems(frame, items) {
  const [x, y] = frameOrigin(frame);
  return items.flatMap((item) => {
    const sight = seen(frame, item.box.map((/** @type {number} */ edge, /** @type {number} */ side) => edge + (side % 2 ? y : x)));
    return sight ? [{ ...item, box: sight.box, covered: item.covered || sight.covered }] : [];
  });
}

/** @param {any} frame */
function frameOrigin(frame) {
  const [left, top] = boxOf(frame);
  const { paddingLeft, paddingTop } = styleOf(frame);
  return [left + frame.clientLeft + parseFloat(paddingLeft), top + frame.clientTop + parseFloat(paddingTop)];
}
