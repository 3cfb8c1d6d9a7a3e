// The whole document as a tree of what is drawn: controls, texts, and what holds them.

const UNDRAWN = new Set("script style noscript template head meta link title sic-marks defs option optgroup datalist".split(" "));
const CHILDLESS = new Set("input textarea select img canvas video iframe frame progress".split(" "));
const MAY_HOST = /^(div|span|p|section|article|aside|header|footer|main|nav)$|-/;
// Of a longer list, only the entries that may matter to the step are outlined.
const LONG_LIST = 120;

/** @typedef {{words: string[] | null, is_thorough: boolean, first: number, wants_every: boolean, may_skim: boolean}} Wishes */
/** Where content can show by scrolling, for what is in the flow and what is not, and where it shows now.
 * @typedef {{reach: Box, reachOut: Box, window: Box | null, opacity: number, pointer: boolean, control: string}} Context */

/** Elements that were looked into for a closed shadow root. */
const unsealed = new WeakSet();

/** Elements that a step is limited to, which stay in the outline whatever they are. */
const kept = new Set();

/** @param {Wishes} request */
function outline(request) {
  const range = document.createRange();
  const root = document.documentElement;
  const view = [0, 0, innerWidth, innerHeight];
  /** @type {any[]} */
  const floats = [];
  const sealed = /** @type {any[]} */ (state.sealed = []);
  let gap = "\n";
  state.focused = focused();

  /** @param {string} next */
  const part = (next) => (gap = gap === "\n" ? gap : next);

  /** @param {any} node @param {string} text @param {CSSStyleDeclaration} style */
  function write(node, text, style) {
    const piece = text.replace(/[\u00ad\u200b]/g, "").replace(/\s+/g, " ");
    if (piece.startsWith(" ")) part(" ");
    Object.assign(node, { piece: piece.trim(), gap, size: parseFloat(style.fontSize) });
    if (style.textTransform !== "none") node.drawn = asDrawn(node.piece, style);
    if (Number(style.fontWeight) >= 500) node.states = [...(node.states ?? []), "bold"];
    if (request.is_thorough) node.colour ??= channelsOf(style.color).slice(0, 3);
    gap = piece.endsWith(" ") ? " " : "";
    return node;
  }

  /** @param {Text} text @param {CSSStyleDeclaration} style @param {Context} context */
  function visitText(text, style, context) {
    const { data } = text;
    if (!/[^\s\u200b]/.test(data)) return void part(" ");
    if (style.visibility !== "visible" || parseFloat(style.fontSize) < 5 || style.color === "rgba(0, 0, 0, 0)" && style.backgroundClip !== "text") return;
    range.selectNodeContents(text);
    const box = toBox(range.getBoundingClientRect());
    if (!shows(box, context.reach)) return;
    const node = { role: "text", box, handle: handleOf(text), states: scrolledOut(box, context) };
    if (isIconFont(style) || /^[\s\ue000-\uf8ff]+$/.test(data)) return { ...node, role: "icon", hints: tidy(data) };
    return write(node, data, style);
  }

  /** @param {any} element @param {string} pseudo @param {Box} box */
  function visitPseudo(element, pseudo, box) {
    const style = getComputedStyle(element, pseudo);
    const text = /^"(.*[\p{L}\p{N}×✕✖+].*)"$/u.exec(style.content)?.[1];
    const isDrawn = text && style.display !== "none" && style.visibility === "visible" && style.opacity !== "0";
    return isDrawn && !isIconFont(style) ? [write({ role: "text", box, handle: handleOf(element) }, text, style)] : [];
  }

  /** @param {any} element @param {Context} outer @returns {any} */
  function visit(element, outer) {
    const tag = element.localName;
    if (UNDRAWN.has(tag)) return;
    if (tag === "br") return void (gap = "\n");
    const style = styleOf(element);
    const { display, position } = style;
    let role = roleOf(element);
    const surface = tag === "input" || tag === "textarea" || role === "field" ? element.type !== "hidden" && surfaceOf(element) : element;
    if (!surface || (display === "none" && surface === element)) return;
    const opacity = outer.opacity * (surface === element && !/^(checkbox|radio|switch|file|select|slider|combobox)$/.test(role) ? Number(style.opacity) : 1);
    // A scripted list may fade its input out once it shows a choice, and keeps the real select only for its form.
    if (opacity < 0.1) return outer.opacity >= 0.1 && element.childElementCount < 4 && element.firstElementChild?.matches("input[role=combobox]") ? visit(element.firstElementChild, outer) : undefined;
    if (tag === "select" && style.opacity === "0" && (style.pointerEvents === "none" || element.tabIndex < 0)) return;
    const box = boxOf(surface);
    // An editor's own text area lies in a wrapper of no size, which does not clip what the editor draws.
    const reach = surface !== element && !surface.contains(element) ? outer.reach : surface !== element && tag === "textarea" && isUsable(box) ? box : position === "fixed" && !isTransformed(element) ? view : position === "absolute" ? outer.reachOut : outer.reach;
    const isTiny = widthOf(box) < 3 || heightOf(box) < 3;
    if (surface === element && (isTiny || position === "absolute") && (/^rect\([01]px, [01]px/.test(style.clip) || /^inset\((50|100)%/.test(style.clipPath)))
      return element.querySelector(TOGGLE) && visit(element.querySelector(TOGGLE), outer);
    const pointer = style.cursor === "pointer";
    if (!role && tag !== "svg" && tag !== "body" && tag !== "html" && ((pointer && !outer.pointer) || element.onclick?.name === "onclick")) role = "clickable";
    if (role === "item" && pointer && !outer.pointer && !element.querySelector("a, button, input")) role = "option";
    if ((role === "checkbox" || role === "radio") && /^(checkbox|radio|switch)$/.test(outer.control)) return;
    const context = inside(element, style, box, { ...outer, reach, opacity, pointer, window: position === "fixed" ? null : outer.window });
    if (CONTROL_ROLES.has(role)) context.control = role;

    const separator = isRaised(element) ? " " : display === "inline" || display === "contents" ? "" : display.startsWith("inline") ? " " : "\n";
    if (separator) part(separator);
    const isVisible = (surface !== element || style.visibility === "visible") && shows(box, reach, 0.5);
    const isPicture = tag === "svg" && widthOf(box) <= 64 && heightOf(box) <= 64;
    /** @type {any[]} */
    const children = [];
    let isPruned = false;
    if (!CHILDLESS.has(tag) && !isPicture && style.contentVisibility !== "hidden") {
      const hasPseudo = isVisible && (request.is_thorough || !element.firstChild);
      if (hasPseudo) children.push(...visitPseudo(element, "::before", box));
      const entries = tag === "details" && !element.open ? element.querySelectorAll(":scope > summary") : entriesOf(element, request);
      isPruned = entries instanceof Set;
      for (const child of entries ?? childrenOf(element)) {
        const node = child.nodeType === Node.TEXT_NODE ? visitText(child, style, context) : child.nodeType === Node.ELEMENT_NODE && visit(child, context);
        if (node) children.push(node);
      }
      if (hasPseudo) children.push(...visitPseudo(element, "::after", box));
      if (element.shadowRoot) observe(element.shadowRoot);
      else if (isVisible && (!children.length || tag.includes("-")) && !element.firstElementChild?.checkVisibility() && heightOf(box) > 10 && widthOf(box) > 24 && MAY_HOST.test(tag) && !unsealed.has(element)) sealed.push(element);
    }
    if (!children.length && !isVisible) return;

    const { names, hints, isStated } = namingOf(element);
    /** @type {any} */
    const node = { role, box, handle: handleOf(element), hints, names, shape: `${tag}.${element.classList[0] ?? ""}`, states: scrolledOut(box, outer) };
    if (isTiny && children.length) node.box = children.map((child) => child.box).reduce(unite);
    if (isPicture || (role === "image" && widthOf(box) <= 40 && heightOf(box) <= 40) || (!role && !children.length && (glyphBox(element) || (outer.control && tag === "i" && hints)))) {
      node.role = pointer && !outer.pointer && !outer.control ? "clickable" : "icon";
      const drawing = element.querySelector("use, [data-icon], [class*=icon]");
      if (drawing) node.hints += ` ${namingOf(drawing).hints}`;
      if (element.querySelector("title")) names.push(tidy(element.querySelector("title").textContent));
    } else if (tag === "svg") node.role = children.length > 3 ? "canvas" : "image";
    if (tag === "canvas") node.states.push("raster");
    if (role === "clickable" && (heightOf(box) > innerHeight * 0.6 || (children.length === 1 && CONTROL_ROLES.has(children[0].role)))) node.role = "";
    if (role === "row" && tag === "tr" && element.parentElement.localName !== "tbody") node.states.push({ thead: "head", tfoot: "foot" }[/** @type {"thead"} */ (element.parentElement.localName)] ?? "body");
    if (role === "frame" && isBesideThePoint(element, request)) node.states.push("skimmed");
    else if (role === "frame") node.origin = frameOrigin(element);
    if (role === "heading") node.size = parseFloat(style.fontSize);
    if (kept.has(element)) node.states.push("scope");
    if (isPruned) node.states.push("pruned");
    if (isStated || CONTROL_ROLES.has(node.role)) node.states.push(...statesOf(element, node.role));
    if (isStated || element.labels?.length) node.label = labelOf(element);
    if (CONTROL_ROLES.has(node.role)) describeControl(element, node, children, style);
    if (separator) part(separator);
    const isFloating = (position === "fixed" || (position === "absolute" && (style.zIndex !== "auto" || /dialog|menu|listbox/.test(role)))) && areaOf(node.box) > 1500;
    if (isFloating && children.length) floats.push([element, node]), node.states.push("floating");
    const holdsMore = children.length > 1 || children[0]?.children?.length;
    if (holdsMore && heightOf(box) > 36 && (style.boxShadow !== "none" || (style.borderLeftStyle !== "none" && isFramed(style)))) node.states.push("framed");
    if (request.is_thorough && channelsOf(style.backgroundColor)[3] > 20) node.colour = channelsOf(style.backgroundColor).slice(0, 3);

    if (!node.role && !children.length) return names.length && heightOf(box) < 50 ? { ...node, role: "icon" } : undefined;
    if (!node.role && children.length === 1 && !node.label && node.states.every((/** @type {string} */ one) => one === "scrolled")) return merged(children[0], node);
    return Object.assign(node, { role: node.role || "box", children });
  }

  /** @param {any} element @param {any} node @param {any[]} children @param {CSSStyleDeclaration} style */
  function describeControl(element, node, children, style) {
    node.value = heldBy(element, node.role);
    node.effect = effectOf(element);
    if (element.localName === "select")
      node.options = [...element.options].map((o) => tidy(o.label)).filter((label) => request.words?.some((word) => label.toLowerCase().includes(word)) ?? true);
    if (element.localName === "select") write(node, ` ${isListBox(element) ? [...element.options].map((o) => o.label).join(" ") : node.value} `, style);
    else if (element.localName === "input" && node.role === "button" && element.type !== "image") write(node, ` ${element.value || element.type} `, style);
    else if (element.localName === "input") node.hints += ` ${element.type === "text" ? "" : element.type}`;
    // A name may be in text that only screen readers get, or on the picture inside.
    const isWorded = (/** @type {any} */ child) => /\p{L}/u.test(child.piece ?? "") || child.children?.some(isWorded);
    if (node.value === null && !children.some(isWorded)) {
      const unseen = children.some((child) => child.role === "icon" && child.hints) && !element.querySelector("[class*=sr-], [class*=hidden]") ? "" : tidy(element.textContent);
      const inner = [...element.querySelectorAll("[alt], [aria-label], [title]")].slice(0, 2).flatMap((e) => namingOf(e).names);
      node.names.push(...[...inner, /\p{L}/u.test(unseen) ? unseen.slice(0, 80) : ""].filter(Boolean));
    }
  }

  const page = [-scrollX - (styleOf(root).direction === "rtl" ? 1e6 : 0), -scrollY, Math.max(root.scrollWidth - scrollX, innerWidth), Infinity];
  const top = root && visit(document.body ?? root, { reach: page, reachOut: page, window: null, opacity: 1, pointer: false, control: "" });
  const box = [-scrollX, -scrollY, root.scrollWidth - scrollX, Math.max(root.scrollHeight, innerHeight) - scrollY];
  const tree = { role: "page", box, handle: handleOf(root), hints: top?.children ? top.hints : "", states: layerStates(floats), children: top?.role === "box" ? top.children : top ? [top] : [] };
  return { nodes: flattened(tree), document: DOCUMENT, title: document.title, url: location.href, view: viewBox(), is_sealed: sealed.length > 0, pulse: pulse() };
}

/** Raised digits, such as a price's cents or a footnote's mark, are no part of the number before them. @param {any} element */
const isRaised = (element) => element.localName === "sup" && /^\d+$/.test(element.textContent);

/** Whether a frame plainly has none of the step's words, and nothing to mask. @param {any} frame @param {Wishes} request */
function isBesideThePoint(frame, { words, may_skim, is_thorough, wants_every }) {
  const body = may_skim && !is_thorough && !wants_every && words?.length && frame.contentDocument?.readyState === "complete" && frame.contentDocument.body;
  if (!body || body.innerHTML.length > 20_000) return false;
  const markup = `${body.innerHTML} ${body.textContent}`.toLowerCase();
  const isOpaque = [...body.querySelectorAll("*")].some((e) => e.shadowRoot || e.matches("iframe, input, textarea, canvas"));
  return !isOpaque && !words?.some((word) => markup.includes(word));
}

/** What the screenshot and the mouse span, which on a phone may be less than the layout. */
function viewBox() {
  const { offsetLeft = 0, offsetTop = 0, scale = 1, width = innerWidth, height = innerHeight } = window === top && visualViewport ? visualViewport : {};
  // Scroll bars are in the screenshot, but not in the visual viewport.
  const isWhole = scale === 1 && innerWidth - width < 25 && innerHeight - height < 25;
  return [offsetLeft, offsetTop, offsetLeft + (isWhole ? innerWidth : width), offsetTop + (isWhole ? innerHeight : height)];
}

/** @param {Box} box @param {Box} reach */
const shows = (box, reach, least = 1.5) =>
  Math.min(box[2], reach[2]) - Math.max(box[0], reach[0]) > least && Math.min(box[3], reach[3]) - Math.max(box[1], reach[1]) > least * 2;

/** @param {Box} box @param {Context} context @returns {string[]} */
const scrolledOut = (box, context) => (context.window && !shows(box, context.window) ? ["scrolled"] : []);

/** A fixed element moves with a transformed ancestor. @param {any} element */
const isTransformed = (element) => nearest(parentOf(element), (e) => styleOf(e).transform !== "none");

/** @param {any} element @param {CSSStyleDeclaration} style @param {Box} box @param {Context} context */
function inside(element, style, box, context) {
  const { overflow } = style;
  if (overflow !== "visible" && element !== document.body && style.display !== "inline" && style.display !== "contents") {
    const clip = intersect(context.reach, box);
    const isScripted = /scroll|virtual|viewport|\bps\b/i.test(element.getAttribute("class") ?? "") || element.scrollTop > 0;
    const canScroll = (/auto|scroll/.test(overflow) || isScripted) && widthOf(clip) > 2 && heightOf(clip) > 2;
    const [left, top] = [box[0] - element.scrollLeft, box[1] - element.scrollTop];
    context.reach = canScroll ? [left - (style.direction === "rtl" ? 1e6 : 0), style.flexDirection === "column-reverse" ? -Infinity : top, Infinity, Infinity] : clip;
    if (canScroll) context.window = intersect(context.window ?? box, box);
  }
  if (style.position !== "static" || (overflow !== "visible" && style.transform !== "none")) context.reachOut = context.reach;
  return context;
}

/** A wrapper that only holds one thing gives that thing its code and its place among its likes. @param {any} child @param {any} wrapper */
function merged(child, wrapper) {
  child.shape = wrapper.shape;
  if (wrapper.hints) child.hints = `${child.hints ?? ""} ${wrapper.hints}`.slice(0, 400);
  if (wrapper.names.length) child.names = [...(child.names ?? []), ...wrapper.names];
  if (wrapper.colour && child.role === "text") child.colour = wrapper.colour;
  return child;
}

/** Marks what is on top, and says whether a backdrop covers the rest. @param {any[]} floats */
function layerStates(floats) {
  const hit = (/** @type {number} */ x, /** @type {number} */ y) => document.elementFromPoint(x, y) && stackAt(x, y)[0];
  if (!floats.length) return [];
  const isBackdrop = (/** @type {any} */ e) =>
    e && e !== document.body && e !== document.documentElement && areaOf(boxOf(e)) > innerWidth * innerHeight * 0.85 && nearest(e, (outer) => styleOf(outer).position === "fixed");
  const corners = [[3, 3], [innerWidth - 20, innerHeight - 20], [3, innerHeight - 20]];
  if (!document.querySelector(":modal") && corners.filter(([x, y]) => isBackdrop(hit(x, y))).length < 2) return [];
  for (const [element, node] of floats.slice(-40)) {
    const [x, y] = centreOf(intersect(node.box, [0, 0, innerWidth, innerHeight]));
    if (contains(element, hit(x, y))) node.states.push("front");
  }
  return floats.some(([, node]) => node.states.includes("front")) ? ["veiled"] : [];
}

/** Of a long list, its ends, what is in view, and the entries with the request's rarest words.
 * @param {any} list @param {Wishes} request @returns {Set<any> | null} */
function entriesOf(list, { words, first, wants_every }) {
  if (!words || list.childElementCount <= LONG_LIST + first || shadowOf(list)) return null;
  const entries = [...list.children];
  const isOpaque = (/** @type {any} */ entry) => [entry, ...entry.querySelectorAll("*")].some((e) => shadowOf(e) || e.localName === "slot");
  if (list.childNodes.length > entries.length && [...list.childNodes].some((n) => n.nodeType === Node.TEXT_NODE && n.data.trim())) return null;
  if (isOpaque(entries[1]) || list.querySelector("iframe, canvas")) return null;
  const hasFields = list.querySelector("input:not([type=checkbox]), textarea");
  const typed = (/** @type {any} */ entry) => [...entry.querySelectorAll("input, textarea")].map((field) => field.value).join(" ");
  const texts = entries.map((entry) => (entry.textContent + (hasFields ? typed(entry) : "")).toLowerCase());
  const scores = new Float64Array(entries.length);
  const counts = new Uint8Array(entries.length);
  /** @type {any[] | undefined} */
  let named;
  for (const word of words) {
    let holders = texts.flatMap((text, at) => (text.includes(word) ? at : []));
    if (!holders.length) {
      named ??= [...list.querySelectorAll("[aria-label], [title], [alt], [placeholder]")];
      const bearers = named.filter((e) => namingOf(e).names.join().toLowerCase().includes(word));
      const own = new Set(bearers.map((e) => nearest(e, (outer) => outer.parentElement === list)));
      holders = own.size ? entries.flatMap((entry, at) => (own.has(entry) ? at : [])) : [];
    }
    for (const at of holders) (scores[at] += 1 / holders.length), counts[at]++;
  }
  const scored = entries.flatMap((_, at) => (scores[at] ? at : [])).sort((a, b) => counts[b] - counts[a] || scores[b] - scores[a]);
  const rarest = [...scored].sort((a, b) => scores[b] - scores[a]);
  const isDrawn = (/** @type {number} */ at) => entries[at].checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const chosen = new Set(wants_every ? scored.filter((at) => counts[at] === counts[scored[0]]) : []);
  /** @param {number[]} order @param {number} most */
  const keep = (order, most) => order.some((at) => isDrawn(at) && chosen.add(at) && --most <= 0);
  const all = entries.map((_, at) => at);
  keep(scored, 12 + first);
  keep(rarest, 12);
  keep(scored.filter((at) => counts[at] === counts[scored[0]]).sort((a, b) => b - a), 3);
  for (const scope of kept) if (list.contains(scope) && scope !== list) chosen.add(entries.findIndex((entry) => entry.contains(scope)));
  keep(all, 3 + first);
  keep(all.reverse(), 3);
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (entries[middle].getBoundingClientRect().bottom < 0) low = middle + 1;
    else high = middle;
  }
  for (let at = low; at < Math.min(entries.length, low + 400) && entries[at].getBoundingClientRect().top < innerHeight; at++) chosen.add(at);
  return new Set([...chosen].sort((a, b) => a - b).map((at) => entries[at]));
}

/** @param {any} tree */
function flattened(tree, depth = 0, /** @type {any[]} */ nodes = []) {
  const { children = [], ...node } = tree;
  for (const key in node) if (node[key] === null || (node[key].length === 0 && key !== "gap" && key !== "value")) delete node[key];
  nodes.push(Object.assign(node, { depth, box: node.box.map((/** @type {number} */ edge) => Math.round(edge * 10) / 10) }));
  for (const child of children) flattened(child, depth + 1, nodes);
  return nodes;
}

/** For a browser that cannot open closed roots: an element with one draws no child that asks for a slot it lacks. */
function hasClosedRoots() {
  return (state.sealed ?? []).some((/** @type {any} */ element) => {
    const child = element.appendChild(Object.assign(document.createElement("sic-marks"), { slot: "sic-none" }));
    const isDrawn = child.checkVisibility();
    child.remove();
    if (isDrawn) unsealed.add(element);
    return !isDrawn;
  });
}

function markUnsealed() {
  for (const element of state.sealed ?? []) unsealed.add(element);
}
