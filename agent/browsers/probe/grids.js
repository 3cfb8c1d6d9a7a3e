// A table's cells as text, by column.

const ROWS = "tr, [role=row]";
const TABLES = "table, [role=table], [role=grid], [role=treegrid]";

/** @param {any} cell */
function cellText(cell) {
  if (!cell.firstElementChild) return tidy(cell.textContent);
  const field = cell.querySelector("input:not([type=hidden], [type=button], [type=submit]), select, textarea");
  if (field?.matches(TOGGLE) && !cell.innerText.trim()) return String(field.checked);
  if (field && !field.matches(TOGGLE) && isShown(field)) return isSecretField(field) ? "" : tidy(heldBy(field, roleOf(field)));
  const text = cell.querySelector("i, sup, [class*=icon], [class*=sr-only], [class*=hidden]") ? wordsWithoutIcons(cell) : tidy(cell.innerText);
  return text || tidy(cell.querySelector("img[alt]")?.alt);
}

/** @param {any} element */
const wordsWithoutIcons = (element) =>
  tidy(descendants(element).filter((n) => n.nodeType === Node.TEXT_NODE && isReadable(n) && !isIconFont(styleOf(parentOf(n)))).map((n) => n.data).join(" "));

/** @param {any} row @returns {any[]} */
const cellsIn = (row) => [...(row.cells ?? row.querySelectorAll("[role$=cell], [role$=header]"))];

/** The rows that are drawn now, each under a key that scrolling does not change.
 * @param {number} handle of the table, or of the box around its parts @param {boolean} withText */
function readGrid(handle, withText) {
  const table = elementOf(handle);
  const isWhole = table.matches(TABLES);
  const isOwn = (/** @type {any} */ row) => !row.parentElement.closest("td, [role$=cell]") || !table.contains(row.parentElement.closest("td, [role$=cell]"));
  const isPlain = isWhole && table.rows && !table.querySelector("table");
  const rows = (isPlain ? [...table.rows] : [...table.querySelectorAll(ROWS)].filter(isOwn)).filter((row) => row.checkVisibility({ visibilityProperty: true }));
  const isHeading = (/** @type {any} */ row) =>
    row.cells ? row.parentElement.localName === "thead" || (row.firstElementChild?.localName === "th" && !row.querySelector("td")) : Boolean(row.querySelector("[role=columnheader]"));
  const headings = new Set(rows.filter(isHeading));
  const all = [...headings].flatMap(cellsIn).filter((cell) => areaOf(boxOf(cell)));
  const named = all.map((cell) => ({ box: boxOf(cell), name: cell.querySelector("input, select") && !cell.innerText.trim() ? "" : cellText(cell), cell }));
  const ranked = named.sort((a, b) => Number(!a.name) - Number(!b.name) || widthOf(a.box) - widthOf(b.box));
  const offset = (/** @type {any} */ node) => nearest(node, (e) => e.scrollLeft && table.contains(e))?.scrollLeft ?? 0;
  const columnAt = (/** @type {any} */ cell) => {
    const box = boxOf(cell);
    const x = Math.min(centreOf(box)[0], box[0] + 20);
    const head = ranked.find((one) => one.box[0] <= x && x < one.box[2]);
    // A heading that stands under several groups is told apart by them.
    const isRepeated = head?.name && named.some((one) => one.name === head.name && Math.abs(one.box[0] - head.box[0]) > 2);
    const groups = isRepeated ? named.filter((one) => one.box[0] <= x && x < one.box[2] && one.box[1] < head.box[1]) : [];
    const name = [...groups.sort((a, b) => a.box[1] - b.box[1]), head].map((one) => one?.name ?? "").join(" ").trim();
    return widthOf(box) < 1 ? null : { name, place: Number(head?.cell.getAttribute("aria-colindex")) || Math.round((head?.box ?? box)[0] + offset(cell)) };
  };
  const width = new Set(all.map((cell) => Math.round(boxOf(cell)[0]))).size;
  /** Rows of one shape in one holder share their columns. @type {Map<any, any[]>} */
  const layouts = new Map();
  const columns = new Map();
  const data = [];
  for (const row of rows) {
    const count = row.cells?.length ?? cellsIn(row).length;
    // One cell across all the columns is a note, such as "No results", or a group's title.
    const isNote = count === 1 && width > 1 && (row.firstElementChild.colSpan > 1 || row.firstElementChild.hasAttribute("aria-colspan"));
    if (headings.has(row) || !count || isNote || row.parentElement.localName === "tfoot" || (!row.textContent.trim() && !row.querySelector("input, img"))) continue;
    const scroller = isPlain && rows.length > LONG_LIST ? null : nearest(row, (e) => e.scrollHeight > e.clientHeight + 8 && scrolls(e));
    /** @type {number} */
    const top = isPlain && rows.length > LONG_LIST ? data.length : Math.round(boxOf(row)[1] + (scroller?.scrollTop ?? 0) - (scroller && scroller !== document.scrollingElement ? boxOf(scroller)[1] : 0));
    const key = Number(row.getAttribute("aria-rowindex")) || top;
    if (!withText) {
      data.push([key, []]);
      continue;
    }
    const cells = cellsIn(row);
    const shared = row.cells && layouts.get(row.parentElement);
    const layout = shared?.length === cells.length ? shared : cells.map(columnAt);
    layouts.set(row.parentElement, layout);
    for (const column of layout === shared ? [] : layout) if (column) columns.set(column.place, column.name);
    data.push([key, cells.flatMap((cell, at) => (layout[at] ? [[layout[at].place, cellText(cell)]] : []))]);
  }
  const declared = Number((isWhole ? table : table.querySelector(TABLES))?.getAttribute("aria-rowcount"));
  return { columns: [...columns], rows: data, declared: declared > 0 ? declared : null };
}
