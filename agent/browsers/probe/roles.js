// What an element is, what it is called, and what state it is in.

/** @type {Record<string, string>} */
const TAG_ROLES = {
  button: "button", summary: "button", textarea: "textarea", select: "select", dialog: "dialog", nav: "navigation",
  ul: "list", ol: "list", menu: "list", dl: "list", li: "item", table: "table", tr: "row", td: "cell", form: "form",
  fieldset: "group", details: "group", section: "section", article: "section", header: "header", footer: "footer",
  aside: "sidebar", main: "main", h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading", h6: "heading",
  legend: "heading", caption: "heading", label: "label", dt: "term", dd: "definition", img: "image", video: "image",
  canvas: "canvas", progress: "progress", iframe: "frame", frame: "frame",
};
/** @type {Record<string, string>} */
const ARIA_ROLES = {
  ...Object.fromEntries(
    `button link tab menuitem option treeitem checkbox radio switch slider dialog menu listbox toolbar navigation tablist list
    table row cell columnheader rowheader form group main alert tooltip heading tree`.split(/\s+/).map((role) => [role, role]),
  ),
  menuitemcheckbox: "menuitem", menuitemradio: "menuitem", textbox: "field", searchbox: "field", spinbutton: "field",
  combobox: "select", alertdialog: "dialog", menubar: "navigation", listitem: "item", grid: "table", treegrid: "table",
  gridcell: "cell", radiogroup: "group", region: "section", tabpanel: "section", article: "section", search: "form",
  banner: "header", contentinfo: "footer", complementary: "sidebar", status: "alert", img: "image", progressbar: "progress",
  feed: "list",
};
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  checkbox: "checkbox", radio: "radio", range: "slider", file: "file", submit: "button", button: "button", reset: "button",
  image: "button",
};
const CONTROL_ROLES = new Set(
  "button link tab menuitem option treeitem clickable checkbox radio switch field textarea combobox select slider file".split(" "),
);
const ENTERED = `${TYPED_INPUT}, textarea`;
const EDITABLE = `${ENTERED}, [contenteditable=true], [contenteditable=''], [contenteditable=plaintext-only]`;
const CODE_ATTRIBUTES = new Set("id name data-testid data-test data-cy data-icon data-action icon data-feather data-lucide".split(" "));
const NAME_ATTRIBUTES = new Set(
  "aria-label title placeholder aria-placeholder alt data-placeholder data-original-title data-bs-original-title data-tooltip data-tip data-title data-bs-title".split(" "),
);
const CARD_OR_CODE = /\bcc-(number|csc|exp)|one-time-code|card.?(number|no\b|num)|\b(cvv|cvc|otp|totp)\b|(security|verification|one.time) code/i;

/** @param {any} element @returns {string} */
function roleOf(element) {
  const tag = element.localName;
  const declared = ARIA_ROLES[element.getAttribute("role")?.split(" ")[0]];
  if (tag === "input") {
    if (INPUT_ROLES[element.type]) return declared === "switch" ? declared : INPUT_ROLES[element.type];
    const suggests = element.closest("[role=combobox]") || element.matches("[aria-autocomplete=list], [aria-haspopup=listbox], [aria-haspopup=true]");
    return suggests ? (element.readOnly ? "select" : "combobox") : "field";
  }
  if (tag === "select" || tag === "textarea") return tag;
  if (element.hasAttribute("contenteditable") && element.isContentEditable && !element.parentElement?.isContentEditable) return "textarea";
  if (declared === "select" && element.querySelector(TYPED_INPUT)?.checkVisibility({ visibilityProperty: true })) return "";
  if (element.getAttribute("aria-haspopup") === "listbox" && !element.querySelector(TYPED_INPUT)) return "select";
  if (declared) return declared;
  if (tag === "a") return element.hasAttribute("href") || element.hasAttribute("xlink:href") ? "link" : "";
  if (tag === "th" || tag === "td") {
    const heads = element.closest("thead") || element.scope === "col" || (tag === "th" && !element.parentElement.querySelector("td"));
    return heads ? "columnheader" : tag === "th" ? "rowheader" : "cell";
  }
  if (tag === "span" && element.tabIndex === 0 && /slider|thumb/i.test(element.className)) return "slider";
  return TAG_ROLES[tag] ?? "";
}

/** Its names and its code, in one pass over its attributes. @param {any} element */
function namingOf(element) {
  const names = [];
  let hints = "";
  let isStated = false;
  for (const name of element.getAttributeNames()) {
    // Classes with a colon or bracket are conditions of a style sheet, such as `disabled:opacity-50`.
    if (name === "class") hints += ` ${element.getAttribute(name).replace(/\S*[:[]\S*/g, "")}`;
    else if (CODE_ATTRIBUTES.has(name)) hints += ` ${element.getAttribute(name).slice(0, 60)}`;
    else if (NAME_ATTRIBUTES.has(name)) names.push(tidy(element.getAttribute(name)).slice(0, 200));
    else if (name === "href" || name === "xlink:href" || name === "src") hints += ` ${tailOf(element.getAttribute(name))}`;
    else if (name.startsWith("aria-") || name === "data-state") isStated = true;
  }
  return { names: names.filter(Boolean), hints: hints.trim().slice(0, 240), isStated };
}

/** @param {string} address */
const tailOf = (address) => (address.startsWith("data:") ? "" : (/([\w-]+)(\.\w+)?\/?(\?.*)?$/.exec(address.slice(-120))?.[1] ?? ""));

/** A label's words, less those of any field inside it. @param {any} label @returns {string} */
function labelText(label) {
  if (!label.querySelector("select, textarea, [role=combobox], button, style")) return tidy(label.innerText || label.textContent) || tidy(label.querySelector("img")?.alt);
  const parts = [...label.childNodes].filter((/** @type {any} */ node) => !node.matches?.("select, textarea, [role=combobox], button, style"));
  return tidy(parts.map((/** @type {any} */ node) => (node.nodeType === Node.ELEMENT_NODE ? labelText(node) : node.textContent)).join(" "));
}

/** @param {any} element */
function labelOf(element) {
  const wrapper = element.localName === "input" ? element.closest("[role=combobox]") : null;
  // A label may be for an element that HTML does not let it label.
  const meant = element.id && !element.labels ? element.getRootNode().querySelectorAll(`label[for="${CSS.escape(element.id)}"]`) : [];
  const labels = [...new Set([...(meant.length ? meant : labelsOf(element)), ...(wrapper ? labelsOf(wrapper) : [])])];
  const texts = labels.filter((label) => label !== element && (!element.contains(label) || roleOf(element) !== "select")).map(labelText);
  return [...new Set(texts)].join(" ").trim().slice(0, 200);
}

/** @param {any} element */
const isSecretField = (element) =>
  element.type === "password" || /password/.test(element.autocomplete ?? "") ||
  /disc|circle|square/.test(styleOf(element).getPropertyValue("-webkit-text-security"));

/** @param {any} element */
const isPrivateField = (element) =>
  CARD_OR_CODE.test([element.autocomplete, element.name, element.id, element.placeholder, element.ariaLabel, labelOf(element)].join(" ").replaceAll("_", " "));

/** @param {any} element */
function isDisabled(element) {
  if (element.matches(":disabled, [disabled]:not([disabled=false])") || element.closest("[aria-disabled=true], button:disabled")) return true;
  const wrapper = element.parentElement?.childElementCount === 1 ? element.parentElement : null;
  const byClass = [element, wrapper].some((e) => /(^|\s)(\w+-+)*(?<!not-|non-)disabled(\s|$)/i.test(e?.getAttribute("class") ?? ""));
  return byClass || styleOf(element).cursor === "not-allowed" && !element.readOnly;
}

/** @param {any} element @param {string} role @returns {string[]} */
function statesOf(element, role) {
  const aria = (/** @type {string} */ name) => element.getAttribute(`aria-${name}`);
  const states = [];
  const checked = aria("checked") === "mixed" || element.indeterminate ? null : checkedState(element);
  if (checked !== null) states.push(checked ? "checked" : "unchecked");
  const selected = aria("selected") ?? aria("current");
  if (selected !== null) states.push(selected === "false" ? "unselected" : "selected");
  const expanded = element.localName === "summary" ? String(element.parentElement.open) : aria("expanded");
  if (expanded !== null) states.push(expanded === "true" ? "expanded" : "collapsed");
  if (/scending/.test(aria("sort"))) states.push(aria("sort"));
  if (element.getAttribute("role") === "tabpanel") states.push("tabpanel");
  if (!CONTROL_ROLES.has(role)) return states;
  if (aria("haspopup") || expanded !== null || /dropdown/.test(element.dataset?.toggle ?? element.dataset?.bsToggle)) states.push("opener");
  if (isDisabled(element)) states.push("disabled");
  if (element === state.focused) states.push("focused");
  if (element.required || aria("required") === "true") states.push("required");
  if (element.readOnly || aria("readonly") === "true") states.push("readonly");
  if (element.multiple) states.push("multiple");
  if (element.form && element.type === "submit") states.push("submit");
  if (aria("invalid") === "true" || (element.willValidate && !element.validity.valid && (element.value || element.matches(":user-invalid")))) states.push("invalid");
  if (element.localName === "select" || element.type === "range") states.push("native");
  if (typedInto.has(element)) states.push("typed");
  if (element.matches(ENTERED) && element.value) states.push(...(isSecretField(element) ? ["secret"] : isPrivateField(element) ? ["private"] : []));
  return states;
}

/** Equal for two controls that do the same. @param {any} element */
function effectOf(element) {
  if (element.localName === "a") return /^(#$|#!$|javascript:|$)/.test(element.getAttribute("href") ?? "") ? "" : String(element.href);
  const isSubmit = element.form && element.type === "submit" && !element.onclick && !element.closest("tr, li");
  return isSubmit && element.hasAttribute("type") ? [handleOf(element.form), element.name, element.value, element.textContent.trim()].join() : "";
}
