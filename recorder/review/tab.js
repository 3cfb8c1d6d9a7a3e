// What belongs to this browser tab and outlasts a reload: the token, and the name of its undo history.

// The name is stored only while no page is showing. A duplicated tab copies the storage, and must not share it.
export const tabName = sessionStorage.getItem("tab") ?? crypto.randomUUID();
sessionStorage.removeItem("tab");
addEventListener("pageshow", () => sessionStorage.removeItem("tab"));
addEventListener("pagehide", () => sessionStorage.setItem("tab", tabName));

/** Still percent-encoded, as a header needs it. */
export const token = () => sessionStorage.getItem("token") ?? "";

/** Moves the token out of the address bar. */
export function takeToken() {
  if (location.hash) sessionStorage.setItem("token", location.hash.slice(1));
  history.replaceState(null, "", location.pathname + location.search);
}
