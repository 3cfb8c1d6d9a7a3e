// What a control is called, and what stands around it.

const ROW = "tr, [role=row], li, article";
const HEADING = "legend, caption, h1, h2, h3, h4, h5, h6, [role=heading]";
const LANDMARK = "header, footer, nav, aside, form, table, ol, ul, [role=navigation], [role=toolbar], [role=region]";

/** @param {any} control @returns {any[]} */
function labelsOf(control) {
  const ids = (control.getAttribute("aria-labelledby") ?? "").split(/\s+/).filter(Boolean);
  const named = ids.map((/** @type {string} */ id) => control.getRootNode().getElementById(id));
  return [...named.filter(Boolean), ...(control.labels ?? [])];
}

/** @param {any} label */
const unseenText = (label) => tidy(label.textContent) || label.querySelector("[alt]")?.getAttribute("alt");

/** @param {any} control @returns {{name: string, name_shown: boolean}} */
function nameOf(control) {
  const holdsValue = ["text_field", "text_area", "list"].includes(categoryOf(control) ?? "");
  const pushed = control.matches("input[type=submit], input[type=button], input[type=reset]");
  const content = pushed ? control.value : holdsValue || categoryOf(control) === "icon" ? "" : wordsIn(control);
  const shown = [content, ...labelsOf(control).map(wordsIn), hintOf(control)].map(tidy).find(Boolean);
  if (shown) return { name: shown, name_shown: true };
  const picture = control.querySelector("[alt], [aria-label], [title]");
  const attributes = ["aria-label", "title", "alt"].flatMap((name) =>
    [control, picture].map((element) => element?.getAttribute(name)),
  );
  const unseen = [...attributes, ...labelsOf(control).map(unseenText), holdsValue ? "" : control.textContent];
  return { name: unseen.map(tidy).find(Boolean) ?? "", name_shown: false };
}

/** A placeholder or a chosen option, but never what someone typed. @param {any} control */
function hintOf(control) {
  if (control.localName === "select") return isListBox(control) ? "" : tidy(shownValue(control));
  if (control.matches("input, textarea")) return control.value || !control.placeholder ? "" : tidy(shownValue(control));
  return categoryOf(control) === "list" ? wordsIn(control) : "";
}

/** @param {any} element */
function iconHintOf(element) {
  const drawn = [element, ...element.querySelectorAll("[data-icon], i, svg, span[class*=icon]")];
  const named = drawn.map((e) => e.getAttribute("data-icon")).find(Boolean);
  return named ?? tidy(drawn.map((e) => e.getAttribute("class") ?? "").join(" "));
}

/** The separate texts of a table row, list entry or card. */
const cellsOf = remembered((row) => {
  if (heightOf(boxOf(row)) > 420 || row.querySelector(ROW)) return [];
  const nodes = descendants(row).filter((node) => node.nodeType === Node.TEXT_NODE && isReadable(node));
  return nodes.map((node) => tidy(node.data)).filter(Boolean).slice(0, 10);
});

/** @param {any} control */
function rowOf(control) {
  const row = closest(control, ROW);
  return row ? cellsOf(row) : [];
}

/** @param {any} control */
function columnOf(control) {
  const cell = closest(control, "td, th");
  const header = cell?.closest("table")?.rows[0]?.cells[cell.cellIndex];
  return header?.localName === "th" && header !== cell ? wordsIn(header) : "";
}

/** The nearest heading before the control in a container that they share. @param {any} control */
function sectionOf(control) {
  for (let node = control, depth = 0; node && node !== document.body && depth < 8; node = parentOf(node), depth++)
    for (let before = node.previousElementSibling; before; before = before.previousElementSibling) {
      const heading = [before, before.childElementCount === 1 && before.firstElementChild].find(
        (element) => element && element.matches(HEADING),
      );
      if (heading && wordsIn(heading)) return wordsIn(heading);
    }
  return "";
}

/** What the page's own markup calls the nearest list, form or navigation around the control. @param {any} control */
function landmarkOf(control) {
  const ownName = (/** @type {any} */ part) =>
    tidy(part.getAttribute("aria-label")) ||
    (part.matches("ol, ul, nav") && /^[a-z]{4,}$/.test(part.className) ? part.className : "") ||
    (part.matches("header, footer, form, table") ? part.localName : "");
  const part = nearest(parentOf(control), (element) => element.matches(LANDMARK) && ownName(element));
  return part ? ownName(part).toLowerCase() : "";
}

/** @param {any} control */
function describe(control) {
  const [red, green, blue, alpha] = channelsOf(styleOf(control).backgroundColor);
  return {
    category: categoryOf(control),
    ...nameOf(control),
    value: hintOf(control),
    icon: categoryOf(control) === "icon" ? iconHintOf(control) : "",
    row: rowOf(control),
    column: columnOf(control),
    section: sectionOf(control),
    landmark: landmarkOf(control),
    colour: alpha > 200 ? [red, green, blue] : null,
    checked: checkedState(control),
  };
}
