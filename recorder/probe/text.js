// Lines of text, with the boxes they are drawn in.

/** @typedef {{text: string, box: Box, exact?: boolean}} Piece */

/** @param {string} text @param {CSSStyleDeclaration} style */
function asDrawn(text, style) {
  if (style.textTransform === "uppercase") return text.toUpperCase();
  if (style.textTransform === "lowercase") return text.toLowerCase();
  if (style.textTransform === "capitalize") return text.replace(/(^|\s)\p{L}/gu, (s) => s.toUpperCase());
  return text;
}

/** @param {any} element */
function drawsText(element) {
  const style = styleOf(element);
  return parseFloat(style.fontSize) >= 5 && channelsOf(style.color)[3] > 25 && isShown(element);
}

/** @param {Text} node @param {number} start @param {number} end */
function rectsOf(node, start = 0, end = node.length) {
  const range = document.createRange();
  range.setStart(node, start);
  range.setEnd(node, end);
  return [...range.getClientRects()].filter((rect) => rect.width > 0).map(toBox);
}

/** A text node's words: as one piece if they stand on one line. @param {Text} node @returns {Piece[]} */
function piecesOf(node) {
  const start = node.data.search(/\S/);
  if (start < 0) return [];
  const rects = rectsOf(node, start, node.data.trimEnd().length);
  if (!rects.some((box) => areaOf(intersect(box, VIEWPORT)))) return [];
  if (rects.length === 1) return [{ text: node.data, box: rects[0] }];
  return [...node.data.matchAll(/([^\s-]+-*|-+)\s*/g)].flatMap((word) => {
    const parts = rectsOf(node, word.index, word.index + word[1].length);
    return parts.map((box) => ({ text: word[0], box, exact: parts.length === 1 }));
  });
}

/** What an input shows. The browser gives no box for it, so it is laid out again here.
 * @param {any} field @returns {Piece[]} */
function fieldPieces(field) {
  const style = styleOf(field);
  const outer = boxOf(field);
  const zoom = field.currentCSSZoom ?? 1;
  const pixels = (/** @type {string} */ name) => (parseFloat(style.getPropertyValue(name)) || 0) * zoom;
  const [left, top, right, bottom] = ["left", "top", "right", "bottom"].map(
    (side, index) => outer[index] + (index < 2 ? 1 : -1) * (pixels(`padding-${side}`) + pixels(`border-${side}-width`)),
  );
  swatch.font = `${style.fontStyle} ${style.fontWeight} ${pixels("font-size")}px ${style.fontFamily}`;
  const measure = (/** @type {string} */ text) => swatch.measureText(asDrawn(text, style));
  const height = measure("x").fontBoundingBoxAscent + measure("x").fontBoundingBoxDescent;
  /** @param {string} text @param {number} x @param {number} middle @returns {Piece} */
  const piece = (text, x, middle) => {
    const end = x + measure(text).width + pixels("letter-spacing") * text.length;
    const exact = end <= right + 1 && !/password|date|time/.test(field.type);
    return { text, exact, box: [x, middle - height / 2, Math.min(end, right), middle + height / 2] };
  };
  if (isListBox(field))
    return [...field.options].map((option) => piece(option.label, boxOf(option)[0] + 2, centreOf(boxOf(option))[1]));
  const text = shownValue(field);
  if (field.localName === "textarea") {
    const step = pixels("line-height") || height;
    const lines = wrap(text, (line) => measure(line).width <= right - left);
    return lines.map((line, index) => piece(line, left, top + step * (index + 0.5)));
  }
  const slack = Math.max(right - left - measure(text).width, 0);
  const aligned = /center/.test(style.textAlign) ? slack / 2 : /right|end/.test(style.textAlign) ? slack : 0;
  const inset = field.localName === "select" && style.appearance !== "none" ? 4 * zoom : 0;
  return [piece(text, left + aligned + inset, (top + bottom) / 2)];
}

/** @param {any} field */
const isListBox = (field) => field.localName === "select" && (field.multiple || field.size > 1);

/** @param {any} field @returns {string} */
function shownValue(field) {
  if (field.localName === "select") return field.selectedOptions[0]?.label ?? "";
  if (/checkbox|radio|range|color|image|file/.test(field.type)) return "";
  if (field.type === "date") return "00/00/0000";
  if (field.type === "password" && field.value) return "•".repeat(field.value.length);
  if (field.value) return field.value;
  const hint = getComputedStyle(field, "::placeholder");
  return channelsOf(hint.color)[3] > 25 && hint.opacity !== "0" ? field.placeholder : "";
}

/** @param {string} text @param {(line: string) => boolean} fits */
function wrap(text, fits) {
  return text.split("\n").flatMap((paragraph) => {
    const lines = [""];
    for (const word of paragraph.split(" ")) {
      const longer = `${lines.at(-1)} ${word}`.trimStart();
      if (fits(longer)) lines[lines.length - 1] = longer;
      else lines.push(word);
    }
    return lines;
  });
}

/** Joins pieces into lines, which end where a control begins or ends.
 * @param {any[]} nodes @param {(node: any) => any} ownerOf */
function textLines(nodes, ownerOf) {
  /** @type {(Piece & {element: any, owner: any})[]} */
  const lines = [];
  for (const node of nodes) {
    const isText = node.nodeType === Node.TEXT_NODE;
    if (!isText && !node.matches("input, select, textarea")) continue;
    const element = isText ? parentOf(node) : node;
    const pieces = isText ? piecesOf(node) : fieldPieces(node);
    if (!pieces.length || !drawsText(element)) continue;
    const owner = ownerOf(element);
    for (const { text: raw, box, exact = true } of pieces) {
      if (!tidy(raw) || areaOf(intersect(box, clipOf(element))) < 6) continue;
      const text = asDrawn(raw, styleOf(element));
      const last = lines.at(-1);
      if (last && last.owner === owner && continues(last.box, box)) {
        const spaced = box[0] - last.box[2] > heightOf(box) * 0.12;
        last.text = last.text.trimEnd() + (spaced ? " " : "") + text.trimStart();
        last.box = unite(last.box, box);
        last.exact &&= exact;
      } else lines.push({ text, box, exact, element, owner });
    }
  }
  return lines;
}

/** @param {Box} line @param {Box} piece */
function continues(line, piece) {
  const height = Math.min(heightOf(line), heightOf(piece));
  const gap = Math.max(piece[0] - line[2], line[0] - piece[2]);
  return Math.abs(centreOf(line)[1] - centreOf(piece)[1]) < height * 0.3 && gap > -2 && gap < height * 0.62;
}

/** Whether a person could see this text, scrolling if need be. @param {Text} node */
function isReadable(node) {
  const element = parentOf(node);
  if (!node.data.trim() || !drawsText(element)) return false;
  const page = [-scrollX - (document.dir === "rtl" ? 1e6 : 0), -scrollY, Infinity, Infinity];
  return rectsOf(node).some((box) => {
    const clip = reachOf(element);
    const shown = intersect(box, clip === EVERYWHERE && inScroller(element) ? clip : intersect(clip, page));
    return widthOf(shown) > 1.5 && heightOf(shown) > 3;
  });
}

const reachOf = clipFinder(true);
const inScroller = remembered((element) =>
  nearest(element, (e) => e !== document.scrollingElement && (e.scrollTop || e.scrollLeft)),
);

/** The words shown in an element, less those in lists and fields. */
const wordsIn = remembered((element) => {
  const nodes = descendants(element).filter((node) => node.nodeType === Node.TEXT_NODE && isReadable(node));
  return tidy(nodes.map((node) => node.data).join(" "));
});
