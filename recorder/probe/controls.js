// Which elements are controls, of what category, and where each is drawn.

const TOGGLE = "input[type=checkbox], input[type=radio]";
const TYPED_INPUT =
  "input:not([type=checkbox], [type=radio], [type=hidden], [type=range], [type=color], [type=file]," +
  " [type=submit], [type=button], [type=reset], [type=image])";
const NAVIGATION = "nav, header, aside, [role=navigation], [role=menubar], [role=tablist], [class*=nav i], [class*=menu i]";
const NOT_NAVIGATION = "footer, [class*=footer i], [class*=breadcrumb i], [class*=pagina i], p, h1, h2, h3";

/** @param {CSSStyleDeclaration} style */
const isFramed = (style) =>
  ["top", "right", "bottom", "left"].every(
    (side) =>
      parseFloat(style.getPropertyValue(`border-${side}-width`)) > 0 &&
      channelsOf(style.getPropertyValue(`border-${side}-color`))[3] > 20,
  );

/** @param {CSSStyleDeclaration} style */
const isPainted = (style) =>
  channelsOf(style.backgroundColor)[3] > 20 || style.backgroundImage !== "none" || isFramed(style);

/** @param {any} element @returns {string | null} */
function declaredCategory(element) {
  const is = (/** @type {string} */ selector) => element.matches(selector);
  if (is("input[type=radio], [role=radio]")) return "radio";
  if (is("input[type=checkbox], [role=checkbox], [role=switch]")) return "checkbox";
  if (is("select, [role=combobox]:not(input, :has(input)), [aria-haspopup=listbox]:not(input)")) return "list";
  if (is("textarea, [contenteditable=true], [contenteditable='']")) return "text_area";
  if (is(`${TYPED_INPUT}, [role=textbox], [role=searchbox]`)) return "text_field";
  if (is("[role=tab], [role^=menuitem], [role=option], [role=treeitem]")) return "tab";
  if (is("button, summary, input:not([type=hidden], [type=range]), [role=button]")) return "button";
  if (is("a[href], [role=link]")) return "link";
  const clickable = styleOf(element).cursor === "pointer" && styleOf(parentOf(element) ?? element).cursor !== "pointer";
  return clickable && !is("label, :has(a, button, input, select)") ? "link" : null;
}

/** The category by looks as well as by markup: a link drawn as a button is a button. */
const categoryOf = remembered((element) => {
  const declared = declaredCategory(element);
  if (!declared || !["link", "button", "tab"].includes(declared)) return declared;
  const box = boxOf(element);
  if (!/[\p{L}\p{N}]/u.test(element.localName === "input" ? element.value || element.type : wordsIn(element)))
    return heightOf(box) <= 80 && widthOf(box) <= Math.max(heightOf(box) * 2.2, 64) ? "icon" : "image";
  if (declared === "tab") return declared;
  const painted = isPainted(styleOf(element)) && heightOf(box) < 90;
  const navigates = closest(element, NAVIGATION) && !closest(element, NOT_NAVIGATION);
  if (navigates && (!painted || (declared === "link" && !/btn|button/i.test(element.className)))) return "tab";
  return painted && parseFloat(styleOf(element).paddingLeft) >= 4 ? "button" : declared;
});

/** @param {Box} box */
const isToggleSized = (box) =>
  heightOf(box) >= 8 && heightOf(box) <= 48 && widthOf(box) >= 8 && widthOf(box) <= heightOf(box) * 2.8;

/** Where ::before or ::after paints a box. @param {any} element @param {string} pseudo */
function pseudoBox(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  if (style.content === "none" || !isPainted(style)) return null;
  const zoom = element.currentCSSZoom ?? 1;
  const pixels = (/** @type {string} */ value) => (parseFloat(value) || 0) * zoom;
  const border = style.boxSizing === "border-box" ? 0 : pixels(style.borderTopWidth) * 2;
  const [width, height] = [pixels(style.width) + border, pixels(style.height) + border];
  let [x, y] = [boxOf(element)[0], centreOf(boxOf(element))[1] - height / 2];
  if (style.position === "absolute") {
    const anchor = boxOf(nearest(element, (e) => styleOf(e).position !== "static") ?? document.body);
    const shift = new DOMMatrix(style.transform);
    [x, y] = [anchor[0] + pixels(style.left) + shift.e, anchor[1] + pixels(style.top) + pixels(style.marginTop) + shift.f];
  }
  x += pixels(style.marginLeft);
  return [x, y, x + width, y + height];
}

/** A checkbox is often a hidden input with a picture of one beside it.
 * @param {any} toggle @returns {{element: any, box: Box} | null} */
function drawnToggle(toggle) {
  const own = boxOf(toggle);
  if (isShown(toggle) && isToggleSized(own) && areaOf(clipOf(toggle)) && own[2] > 0) return { element: toggle, box: own };
  const around = [toggle, toggle.nextElementSibling, ...(toggle.labels ?? []), parentOf(toggle)].filter(Boolean);
  for (const place of around) {
    if (place.querySelectorAll(TOGGLE).length > 1) continue;
    const drawn = [place, ...place.querySelectorAll("*")]
      .filter((element) => !element.matches("input") && isShown(element))
      .flatMap((element) => {
        const painted = element.localName === "svg" || isPainted(styleOf(element));
        const boxes = [painted && !wordsIn(element) && boxOf(element), pseudoBox(element, "::before"), pseudoBox(element, "::after")];
        return boxes.flatMap((box) => (box && isToggleSized(box) ? [{ element, box }] : []));
      });
    if (drawn.length) return drawn.reduce((a, b) => (areaOf(b.box) > areaOf(a.box) ? b : a));
  }
  return null;
}

/** A borderless input is seen as the frame drawn around it. @param {any} field */
function drawnField(field) {
  if (isFramed(styleOf(field)) || parseFloat(styleOf(field).borderBottomWidth) > 0) return field;
  const own = boxOf(field);
  const snug = (/** @type {Box} */ box) => heightOf(box) < heightOf(own) + 36 && widthOf(box) < widthOf(own) + 110;
  return nearest(parentOf(field), (e) => isPainted(styleOf(e)) && snug(boxOf(e))) ?? field;
}

/** One box for most controls, and one for each line of a wrapped link.
 * @param {any} control @returns {{element: any, box: Box}[]} */
function drawnParts(control) {
  const category = categoryOf(control);
  if (category === "checkbox" || category === "radio") return [drawnToggle(control) ?? []].flat();
  if (category === "text_field") return [{ element: control, box: boxOf(drawnField(control)) }];
  if (styleOf(control).display !== "inline") return [{ element: control, box: boxOf(control) }];
  const picture = control.querySelector("img, svg");
  if (picture && !wordsIn(control)) return [{ element: control, box: boxOf(picture) }];
  if (control.querySelector("div, p, h1, h2, h3, h4, h5")) return [{ element: control, box: boxOf(control) }];
  /** @type {Box[]} */
  const lines = [];
  for (const box of [...control.getClientRects()].map(toBox).filter(areaOf)) {
    const last = lines.at(-1);
    if (last && centreOf(box)[1] < last[3]) lines[lines.length - 1] = unite(last, box);
    else lines.push(box);
  }
  return lines.map((box) => ({ element: control, box }));
}

/** @param {any} element @returns {string | null} */
function regionOf(element) {
  if (element.matches("dialog, [role=dialog], [role=alertdialog], .modal-content")) return "dialog";
  if (element.matches("progress, [role=progressbar], .progress")) return "progress_bar";
  if (element.matches("[role=toolbar]")) return "toolbar";
  const box = boxOf(element);
  if (element.matches("[role=menubar], nav") && widthOf(box) > heightOf(box) * 5) return "menu_bar";
  return element.matches("img, svg, video, canvas, [role=img]") && !glyphBox(element) ? "image" : null;
}

/** The box of a small picture, or of a character of an icon font. @param {any} element */
function glyphBox(element) {
  const box = boxOf(element);
  const [width, height] = [widthOf(box), heightOf(box)];
  if (Math.min(width, height) < 6 || Math.max(width, height) > 52 || width > height * 2.2) return null;
  if (element.matches("img, svg")) return box;
  if (element.firstElementChild || element.matches("input, svg *") || tidy(element.textContent)) return null;
  const before = getComputedStyle(element, "::before");
  const pictured = styleOf(element).backgroundImage.includes("url(") || styleOf(element).maskImage !== "none";
  if (!pictured && !/^"[^\w\s"]"/u.test(before.content)) return null;
  const half = pictured ? 12 : (parseFloat(before.fontSize) * (element.currentCSSZoom ?? 1)) / 2 + 1;
  const [x, y] = centreOf(box);
  return intersect(box, [x - half, y - half, x + half, y + half]);
}

/** @param {any} control @returns {boolean | null} */
function checkedState(control) {
  if (control.matches(TOGGLE)) return control.checked;
  const state = control.getAttribute("aria-checked") ?? control.getAttribute("aria-pressed");
  return state === null ? null : state === "true";
}
