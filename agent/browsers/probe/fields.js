// Where a field is drawn, what it holds, and putting values into it.

/** @type {WeakSet<object>} */
const typedInto = new WeakSet();

/** @param {Box} box */
const isUsable = (box) => widthOf(box) >= 6 && heightOf(box) >= 6 && box[2] + scrollX > 0 && box[3] + scrollY > 0;

/** The element that a person sees and clicks for a control, which may itself be hidden or tiny. */
const surfaceOf = remembered((control) => {
  if (!control.matches("input, textarea, [role=textbox]") || roleOf(control) === "button") return control;
  const box = boxOf(control);
  const isDrawn = isUsable(box) && control.checkVisibility({ visibilityProperty: true }) && areaOf(clipOf(control)) > 0;
  if (control.matches(`${TOGGLE}, [type=file], [type=range]`)) {
    if (isDrawn) return control;
    const label = [...control.labels].find((one) => isShown(one) && areaOf(boxOf(one)));
    const wrapper = nearest(parentOf(control), (e) => isUsable(boxOf(e)));
    const isWrapped = control.type !== "file" && styleOf(control).display !== "none" && wrapper && heightOf(boxOf(wrapper)) < 60;
    const isSwitch = isWrapped && control.role === "switch" && widthOf(boxOf(wrapper)) < 200 && isShown(wrapper);
    return isSwitch ? wrapper : (label ?? (isWrapped && isShown(wrapper) ? wrapper : null));
  }
  if (!control.checkVisibility()) return null;
  if (control.localName !== "input") return widthOf(box) > 30 && styleOf(control).opacity !== "0" && isDrawn && areaOf(intersect(box, clipOf(control))) > 200 ? control : editorAround(control);
  return roleOf(control) === "field" && widthOf(box) > 20 ? control : frameAround(control);
});

/** A code editor draws its own text, and keeps a hidden field for the keys. @param {any} field */
function editorAround(field) {
  const editor = nearest(parentOf(field), (e) => widthOf(boxOf(e)) > 80 && heightOf(boxOf(e)) > 14);
  const isCode = (/** @type {any} */ e) => /mono|courier|consolas/i.test(styleOf(e).fontFamily);
  return editor && [...editor.querySelectorAll("div, pre")].slice(0, 60).some(isCode) ? editor : null;
}

/** The box that is drawn around a list's text input, and shows what is chosen. @param {any} input */
function frameAround(input) {
  const isOutlined = (/** @type {any} */ e) =>
    parseFloat(styleOf(e).borderBottomWidth) > 0 || styleOf(e).boxShadow !== "none" || parseFloat(getComputedStyle(e, "::before").borderBottomWidth) > 0;
  let frame = input;
  for (let outer = input, level = 0; outer && level < 6; outer = parentOf(outer), level++) {
    const others = [...outer.querySelectorAll(TYPED_INPUT)].filter((other) => other !== input && other.tabIndex >= 0);
    if (heightOf(boxOf(outer)) > 130 || others.length || outer.querySelector("label") && level > 3) break;
    if (isOutlined(outer) && widthOf(boxOf(outer)) > 20) return outer;
    if (widthOf(boxOf(frame)) < 20 || outer.getAttribute("role") === "combobox") frame = outer;
  }
  return frame;
}

/** @param {any} element */
const isFaint = (element) => Math.abs(channelsOf(styleOf(element).color)[1] - 160) < 40;

/** @param {CSSStyleDeclaration} style */
const isIconFont = (style) => /^[^,]*(icon|symbols|awesome)/i.test(style.fontFamily);

/** The texts that a scripted list shows as chosen. @param {any} surface */
function chosenIn(surface) {
  const isChrome = (/** @type {any} */ e) => {
    // Some libraries give the chosen text the placeholder's class too, and mark only a true placeholder as faint.
    const isHint = /placeholder/i.test(`${e.id} ${e.getAttribute("class")}`) && (!/selected/.test(e.className) || isFaint(e));
    // What is chosen may be marked up as a list too, but then it offers nothing else.
    const isOffer = e.matches("[role=listbox]") && e.querySelector("[role=option]:not([aria-selected=true])");
    return isHint || isOffer || e.matches("label, [role=option]:not([aria-selected=true]), [aria-live], [class$=__label]") || isIconFont(styleOf(e));
  };
  const texts = descendants(surface).filter((node) => node.nodeType === Node.TEXT_NODE && isReadable(node));
  const chosen = surface.hasAttribute("data-placeholder") ? [] : texts.filter((node) => nearest(node, (e) => e === surface || isChrome(e)) === surface);
  const words = chosen.map((node) => tidy(node.data)).filter((text) => /[\p{L}\p{N}]/u.test(text) && text !== "x");
  return words.filter((text) => !/^(please )?(select|choose|pick)( an?| one)?( \w+)?(\.\.\.|…)$/i.test(text));
}

/** @param {any} editor */
function editorText(editor) {
  const isGutter = (/** @type {any} */ e) => /gutter|margin|line-?number|placeholder|measure|widget/i.test(e.getAttribute("class") ?? "");
  const texts = descendants(editor).filter((node) => node.nodeType === Node.TEXT_NODE && nearest(node, (e) => e === editor || isGutter(e)) === editor);
  /** @type {Map<number, string>} */
  const lines = new Map();
  for (const node of texts) {
    const [box] = rectsOf(node);
    if (!box || !isShown(parentOf(node))) continue;
    const y = [...lines.keys()].find((top) => Math.abs(top - box[1]) < 5) ?? box[1];
    lines.set(y, (lines.get(y) ?? "") + node.data.replaceAll("\u00a0", " ").replaceAll("\u200b", ""));
  }
  return [...lines].sort((a, b) => a[0] - b[0]).map(([, line]) => line).join("\n");
}

/** @param {any} control @param {string} role @returns {string | null} */
function heldBy(control, role) {
  if (control.localName === "select") return [...control.selectedOptions].map((option) => tidy(option.label)).join(", ");
  if (role === "slider") return control.getAttribute("aria-valuenow") ?? control.value ?? null;
  if (role === "file") return [...control.files].map((file) => file.name).join(", ");
  if (!["field", "textarea", "combobox", "select"].includes(role)) return null;
  const surface = surfaceOf(control) ?? control;
  if (control.localName === "input") return control.value || (role === "field" && surface === control ? "" : chosenIn(surface).join(", "));
  if (role === "select") return chosenIn(control).join(", ");
  if (surface !== control) return editorText(surface);
  return control.localName === "textarea" ? control.value : control.innerText.replaceAll("\u00a0", " ").replace(/\n$/, "");
}

function focused() {
  /** @type {any} */
  let element = document.activeElement;
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element)?.activeElement;
  return element;
}

/** @param {number} handle */
function focusOn(handle) {
  const element = elementOf(handle);
  if (!contains(element, focused())) (element.querySelector(EDITABLE) ?? element).focus({ preventScroll: true });
  return contains(element, focused());
}

/** The boxes that each take one character of a code, from this one on. @param {any} field */
function boxesOfCode(field) {
  const holder = nearest(parentOf(field), (e) => e.querySelectorAll(TYPED_INPUT).length > 1);
  const boxes = [...(holder?.querySelectorAll(TYPED_INPUT) ?? [])].filter(isShown);
  const isBox = (/** @type {any} */ box) => widthOf(boxOf(box)) < 80 && Math.abs(boxOf(box)[1] - boxOf(field)[1]) < 4;
  const isCode = boxes.length >= 4 && boxes.every(isBox) && (field.maxLength === 1 || widthOf(boxOf(field)) < heightOf(boxOf(field)) * 1.7);
  return isCode ? boxes.map(handleOf) : [];
}

/** Focuses a field, and selects all that it holds or goes to its end.
 * @param {number} handle @param {boolean} appends @param {boolean} isFilter what is typed only narrows a list */
function beginEntry(handle, appends, isFilter) {
  const field = elementOf(handle);
  if (!focusOn(handle)) return null;
  const isEditor = field.localName !== "input" && surfaceOf(field) !== field;
  if (!isEditor) {
    if (field.select) field.select();
    else getSelection()?.selectAllChildren(field);
    if (appends) getSelection()?.collapseToEnd();
  }
  if (!isFilter) typedInto.add(field);
  return {
    input_type: field.localName === "input" ? field.type : "",
    is_editor: isEditor || (field.isContentEditable && /mono|courier|consolas/i.test(styleOf(field).fontFamily)),
    is_rich: field.isContentEditable,
    is_secret: isSecretField(field) || isPrivateField(field),
    boxes: field.localName === "input" ? boxesOfCode(field) : [],
  };
}

/** Editors close brackets and indent what is typed, but take a paste as it is. @param {string} text */
function paste(text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  return !focused().dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }));
}

/** @param {any} element */
function announceChange(element) {
  for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** For inputs such as dates, whose keys depend on the locale. @param {number} handle @param {string} value */
function setValue(handle, value) {
  const input = elementOf(handle);
  const { type, min, max, step } = input;
  const trial = Object.assign(document.createElement("input"), { type, min, max, step }, { value });
  if (type === "range" ? Number(trial.value) !== Number(value) : value && !trial.value) return false;
  // Frameworks wrap the element's own setter, and would not notice a change made through it.
  Reflect.set(HTMLInputElement.prototype, "value", value, input);
  announceChange(input);
  return true;
}

/** @param {number} handle */
const listOptions = (handle) =>
  [...elementOf(handle).options].filter((o) => !o.hidden).map((o) => ({ index: o.index, label: tidy(o.label), is_disabled: o.matches(":disabled"), is_blank: !o.value }));

/** @param {number} handle @param {number[]} indexes */
function chooseOptions(handle, indexes) {
  const list = elementOf(handle);
  list.focus({ preventScroll: true });
  for (const option of list.options) option.selected = indexes.includes(option.index);
  if (!list.multiple) list.selectedIndex = indexes[0];
  announceChange(list);
}

/** The file input that an element stands for: itself, or the only one close by. @param {number | null} handle */
function fileInputs(handle) {
  const FILE = "input[type=file]:not(:disabled)";
  const element = handle ? elementOf(handle) : null;
  if (!element) return [...document.querySelectorAll(FILE)].map(handleOf);
  const own = [element, closest(element, "label")?.control].find((e) => e?.matches(FILE));
  const holder = nearest(element, (e) => e.querySelector(FILE));
  return (own ? [own] : holder && heightOf(boxOf(holder)) < 400 ? [...holder.querySelectorAll(FILE)] : []).map(handleOf);
}

/** @param {number} handle @param {string[][]} files each as its name, its type and its content in base64 */
function giveFiles(handle, files) {
  const [input, given] = [elementOf(handle), new DataTransfer()];
  if (files.length > 1 && !input.multiple) throw new Error("The field takes only one file.");
  for (const [name, type, content] of files) given.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], name, { type }));
  input.files = given.files;
  announceChange(input);
}
