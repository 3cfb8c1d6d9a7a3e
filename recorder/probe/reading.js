// Exact visible text, for assertions and for masking secrets.

/** What is shown below `root`, a line for each block. @param {any} root @param {boolean} drawn with text-transform */
function visibleText(root, drawn = false) {
  if (root.nodeType === Node.TEXT_NODE) {
    if (!root.data.trim()) return " ";
    const text = root.data.replace(/\s+/g, " ");
    return isReadable(root) ? (drawn ? asDrawn(text, styleOf(parentOf(root))) : text) : "";
  }
  if (root.nodeType !== Node.ELEMENT_NODE || styleOf(root).display === "none") return "";
  if (root.matches("textarea, canvas, iframe, noscript")) return "\n";
  if (root.matches("input, select")) {
    const label = isListBox(root) ? [...root.options].map((o) => o.label).join("\n") : shownValue(root);
    return !root.matches(TYPED_INPUT) && isShown(root) ? `\n${label}\n` : "\n";
  }
  const [before, after] = ["::before", "::after"].map((pseudo) => {
    const style = getComputedStyle(root, pseudo);
    const shown = style.display !== "none" && style.visibility === "visible" && style.opacity !== "0";
    return (shown && /^"(.*[\p{L}\p{N}].*)"$/u.exec(style.content)?.[1] && isShown(root)) ? style.content.slice(1, -1) : "";
  });
  /** @type {string} */
  const inner = before + [...childrenOf(root)].map((child) => visibleText(child, drawn)).join("") + after;
  return ["inline", "contents"].includes(styleOf(root).display) && root.localName !== "br" ? inner : `\n${inner}\n`;
}

/** The text as written, and as drawn. @param {any} root */
const textsOf = (root) => [visibleText(root), visibleText(root, true)];

function readPage() {
  const root = state.scope ?? document.documentElement;
  const moving = document.getAnimations().some((a) => a.playState === "running" && a.effect?.getComputedTiming().endTime !== Infinity);
  const busy = [...document.querySelectorAll("[aria-busy=true]")].some(isShown);
  return {
    texts: textsOf(root),
    canvases: shownCanvases().length,
    settled: document.readyState === "complete" && !moving && !busy,
    before: state.watch?.before ?? [],
    glimpsed: [...(state.watch?.glimpsed ?? [])].filter(([, e]) => !state.scope || contains(state.scope, e)).map(([text]) => text),
  };
}

const shownCanvases = () =>
  [state.scope, ...descendants(state.scope ?? document.documentElement)].filter(
    (node) => node?.localName === "canvas" && isShown(node) && heightOf(boxOf(node)) > 8,
  );

/** Notes text that appears from now on, so that a brief toast can be asserted after it has gone. */
function watchText() {
  state.watch?.stop();
  /** @type {Map<any, number>} */
  const changed = new Map();
  const glimpsed = new Map();
  const glance = () => {
    forgetAnswers();
    for (const [element, since] of changed) {
      // A toast may fade in, so what changed is looked at for a while.
      if (!element.isConnected || performance.now() - since > 700) changed.delete(element);
      else if (element.textContent.length < 2000 && glimpsed.size < 500) for (const text of textsOf(element)) glimpsed.set(text, element);
    }
  };
  const observer = new MutationObserver((mutations) => {
    for (const { target, addedNodes } of mutations)
      for (const node of addedNodes.length ? addedNodes : [target]) {
        const element = node.nodeType === Node.ELEMENT_NODE ? node : parentOf(node);
        if (element && changed.size < 40) changed.set(element, performance.now());
      }
  });
  const roots = [document, ...descendants(document.documentElement).map(shadowOf).filter(Boolean)];
  for (const root of roots) observer.observe(/** @type {Node} */ (root), { subtree: true, childList: true, attributes: true, characterData: true });
  const timer = setInterval(() => changed.size && glance(), 25);
  const stop = () => {
    observer.disconnect();
    clearInterval(timer);
  };
  setTimeout(stop, 30_000);
  state.watch = { before: textsOf(document.documentElement), glimpsed, stop };
}

/** The innermost rows in scope, each with its text and whether it is a table's data row. */
function readRows() {
  const root = state.scope ?? document.documentElement;
  const rows = [root, ...descendants(root)].filter((node) => node.matches?.(ROW) && isShown(node) && !node.querySelector("tr, [role=row]"));
  const isData = (/** @type {any} */ row) => row.matches("tr, [role=row]") && !closest(row, "thead, tfoot") && row.querySelector("td, [role$=cell]");
  const table = (/** @type {any} */ row) => closest(row, "table, [role=table], [role=grid]");
  const tables = [...new Set(rows.map(table))];
  return rows.map((row) => ({ texts: textsOf(row), is_data: Boolean(isData(row)), table: tables.indexOf(table(row)) }));
}

/** Every line in view, typed ones too. Secrets are looked for outside the page, which must not see them. */
const linesInView = () => textLines(descendants(document.documentElement), () => null).map(({ text, box }) => [text, box]);

const pageFacts = () => ({ url: location.href, width: innerWidth, moment: pageMoment() });
