// The page's scrolling areas.

/** @param {any} element */
function scrolls(element) {
  const more = element.scrollHeight > element.clientHeight + 8 || element.scrollWidth > element.clientWidth + 8;
  if (element === document.scrollingElement) return more;
  return more && !element.matches("textarea, select, input") && /auto|scroll/.test(styleOf(element).overflow) && isShown(element);
}

/** @param {any} element */
const isInView = (element) =>
  window === top && (element === document.scrollingElement || areaOf(intersect(boxOf(element), VIEWPORT)) > areaOf(boxOf(element)) * 0.9);

/** Notes each scrolling area and where it stands. Returns how many stops it takes to see each. */
function listScrollers() {
  const root = state.scope ?? document.documentElement;
  const inner = [root, ...descendants(root)].filter((node) => node.nodeType === Node.ELEMENT_NODE);
  const outer = state.scope ? nearest(parentOf(root), scrolls) : null;
  const tall = outer && heightOf(boxOf(root)) > outer.clientHeight ? [outer] : [];
  state.scrollers = [...tall, ...inner.filter(scrolls)].map((element) => ({
    element,
    home: [element.scrollLeft, element.scrollTop],
    // The first stop is where it stands, which has been seen unless it is out of view.
    stops: stopsOf(element).slice(isInView(element) ? 1 : 0),
  }));
  return state.scrollers.map((/** @type {any} */ scroller) => scroller.stops.length);
}

/** Overlapping views of the whole area, from where it stands downwards and then upwards. @param {any} element */
function stopsOf(element) {
  const along = (/** @type {number} */ from, /** @type {number} */ view, /** @type {number} */ whole) => {
    const [end, step] = [whole - view, Math.max(view * 0.75, 20)];
    const stops = [from];
    for (let at = from; at < end - 8; ) stops.push((at = Math.min(at + step, end)));
    for (let at = from; at > 8; ) stops.push((at = Math.max(at - step, 0)));
    return stops;
  };
  const ys = along(element.scrollTop, Math.min(element.clientHeight, innerHeight), element.scrollHeight);
  return along(element.scrollLeft, element.clientWidth, element.scrollWidth).flatMap((x) => ys.map((y) => [x, y]));
}

/** @param {number} index @param {number} stop */
function scrollToStop(index, stop) {
  const { element, stops } = state.scrollers[index];
  // This also brings a frame into its parent's view.
  if (element !== document.scrollingElement || window !== top) element.scrollIntoView({ block: "nearest", behavior: "instant" });
  element.scrollTo({ left: stops[stop][0], top: stops[stop][1], behavior: "instant" });
}

function scrollHome() {
  for (const { element, home } of state.scrollers ?? []) element.scrollTo({ left: home[0], top: home[1], behavior: "instant" });
}

/** Scrolls the target's area, or else the largest one. Returns false if nothing there scrolls.
 * @param {number} across @param {number} down in views @param {boolean} atTarget */
function scrollArea(across, down, atTarget) {
  const start = atTarget ? state.target : state.scope;
  const inside = descendants(atTarget ? parentOf(start) : (start ?? document.documentElement));
  const areas = inside.filter((node) => node.nodeType === Node.ELEMENT_NODE && scrolls(node));
  const largest = areas.sort((a, b) => areaOf(boxOf(b)) - areaOf(boxOf(a)))[0];
  const page = document.scrollingElement;
  const around = nearest(start ?? page, scrolls);
  const element = start && around === page ? (largest ?? around) : (around ?? largest);
  element?.scrollBy({ left: across * element.clientWidth, top: down * element.clientHeight, behavior: "instant" });
  return Boolean(element);
}

/** @param {any} element */
function centreInView(element) {
  element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
}

/** @param {any} element */
function bringIntoView(element) {
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
}
