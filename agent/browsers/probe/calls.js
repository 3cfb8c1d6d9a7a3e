// What Python may call. Each takes and returns plain data. The parts that come after this one add their own.

/** @type {Record<string, (...args: any[]) => any>} */
const CALLS = {
  outline, markUnsealed, hasClosedRoots, pulse, glimpsed, startWatching, aim, passInto, covered, release, factsOf, focusOn, beginEntry, paste,
  setValue, listOptions, chooseOptions, fileInputs, giveFiles, listScrollers, scrollToPosition, scrollArea, readGrid,
  keep: (element) => (kept.clear(), kept.add(element), [DOCUMENT, handleOf(element)]),
  isComplete: () => document.readyState === "complete",
  isApple: () => /Mac|iP/.test(navigator.platform),
  address: () => location.href,
  frames: () => descendants(document.documentElement).filter((node) => node.matches?.("iframe, frame") && isShown(node)).map(handleOf),
  survey: () => withEverythingHittable(survey),
  placeFrameItems: (handle, items) => placeFrameItems(elementOf(handle), items),
};

/** @param {string} name @param {any[]} args */
function call(name, args) {
  lookAfresh();
  listen();
  return name === "element" ? elementOf(args[0]) : JSON.stringify(CALLS[name](...args) ?? null);
}

listen();
