// The page's scrolling areas, and which of them hold more than they have drawn.

/** @param {any} element */
function scrolls(element) {
  const more = element.scrollHeight > element.clientHeight + 8 || element.scrollWidth > element.clientWidth + 8;
  if (element === document.scrollingElement || !more) return more;
  const { overflow } = styleOf(element);
  const isScripted = overflow === "hidden" && /scroll|virtual/i.test(element.getAttribute("class") ?? "");
  return !element.matches("textarea, select, input") && (/auto|scroll/.test(overflow) || isScripted) && isShown(element);
}

/** @param {any} root @returns {any[]} */
function scrollersIn(root, /** @type {any[]} */ found = []) {
  for (const child of (shadowOf(root) ?? root).children) {
    if (scrolls(child) && child !== document.scrollingElement) found.push(child);
    if (child.childElementCount <= LONG_LIST && child.localName !== "svg" && (child.firstElementChild || shadowOf(child))) scrollersIn(child, found);
  }
  return found;
}

/** The longest run of like elements in a scrolling area. @param {any} scroller @returns {any[]} */
function longestRun(scroller) {
  let longest = /** @type {any[]} */ ([]);
  const search = (/** @type {any} */ element, /** @type {number} */ depth) => {
    const { children } = shadowOf(element) ?? element;
    const model = children[children.length >> 1];
    if (children.length > longest.length) {
      const likes = [...children].filter((e) => e.localName === model.localName && e.classList[0] === model.classList[0] && e.firstChild);
      const isStacked = likes.length > 1 && Math.abs(boxOf(likes[0])[1] - boxOf(likes.at(-1))[1]) > 8;
      if (likes.length > longest.length && isStacked) longest = likes;
    }
    if (depth < 14 && children.length <= LONG_LIST) for (const child of children) if (!scrolls(child) || child.scrollHeight <= child.clientHeight + 8) search(child, depth + 1);
  };
  search(scroller, 0);
  return longest;
}

/** Each area that scrolls. A virtual one draws only a window of its entries, and a lazy one may load more at its end. */
function listScrollers() {
  const page = document.scrollingElement;
  return [...(page && scrolls(page) ? [page] : []), ...scrollersIn(document.documentElement)].map((element) => {
    const run = longestRun(element);
    const boxes = (run.length > LONG_LIST ? [run[0], run.at(-1)] : run).map(boxOf);
    const frame = element === page ? [0, 0, innerWidth, innerHeight] : boxOf(element);
    const [start, view] = [frame[1] - element.scrollTop, element.clientHeight];
    const drawn = boxes.length > 2 || run.length > LONG_LIST ? boxes.reduce(unite) : null;
    // In a virtual list, the run's own holder or a spacer beside it stands for the entries that are not drawn.
    const whole = drawn && (element === page ? nearest(parentOf(run[0]), (e) => heightOf(boxOf(e)) > heightOf(drawn) + 20) : null);
    const isBare = whole && whole !== document.body && whole !== page && whole.textContent.length < parentOf(run[0]).textContent.length + 200;
    const extent = element === page ? (isBare && run.length >= 8 ? heightOf(boxOf(whole)) - view / 2 : 0) : element.scrollHeight;
    const isAlone = drawn && (element === page || element.textContent.length < parentOf(run[0]).textContent.length * 3 + 200);
    const cells = run.length && run[0].matches("[role=row]") ? [...run[0].children].map(boxOf) : [];
    const table = element.closest("[aria-colcount]");
    const columns = new Set([...(table?.querySelectorAll("[aria-colindex]") ?? [])].map((cell) => cell.getAttribute("aria-colindex")));
    return {
      handle: handleOf(element),
      box: frame,
      position: [element.scrollLeft, element.scrollTop],
      view: [element.clientWidth, view],
      size: [element.scrollWidth, element.scrollHeight],
      is_virtual: Boolean(isAlone && extent > heightOf(drawn) + Math.min(view * 0.2, 60) && heightOf(drawn) > view * 0.6 && (drawn[3] - start < element.scrollHeight - 60 || drawn[1] - start > 150)),
      is_wide: Boolean(element.scrollWidth > element.clientWidth + 8 && (columns.size ? columns.size < Number(table.getAttribute("aria-colcount")) : cells.length && widthOf(cells.reduce(unite)) < element.scrollWidth - 80)),
      is_lazy: Boolean(drawn && run.length >= 8 && run.length < 500 && heightOf(drawn) > view * 0.8 && start + element.scrollHeight - drawn[3] < 200),
    };
  });
}

/** @param {number} handle @param {number[]} position */
function scrollToPosition(handle, [left, top]) {
  elementOf(handle).scrollTo({ left, top, behavior: "instant" });
}

/** Scrolls an element's area, or else the largest one. Returns false if nothing there scrolls.
 * @param {number | null} handle @param {number} across @param {number} down in views */
function scrollArea(handle, across, down) {
  const start = handle ? elementOf(handle) : null;
  const page = document.scrollingElement;
  const areas = start && scrolls(start) ? [start] : scrollersIn(start ? parentOf(start) : document.documentElement);
  const [largest] = areas.sort((a, b) => areaOf(boxOf(b)) - areaOf(boxOf(a)));
  const around = nearest(start ?? page, scrolls);
  const element = start && around === page ? (largest ?? around) : (around ?? largest);
  element?.scrollBy({ left: across * element.clientWidth, top: down * element.clientHeight, behavior: "instant" });
  return Boolean(element);
}
