// Sends requests one at a time, in the order of the keys, and knows whether the page can be believed.

/** @type {{waiting: number, loading: number, failure: Error | null, onChange: () => void}} */
export const session = {
  /** Tasks that have not finished. */
  waiting: 0,
  /** Those of them that will change which record is showing. Until then nothing can be judged. */
  loading: 0,
  failure: null,
  onChange() {},
};

let lastTask = Promise.resolve();

/** @param {Error} error */
export function fail(error) {
  session.failure ??= error;
  session.onChange();
}

/** @param {() => Promise<unknown>} task */
export function inTurn(task) {
  session.waiting++;
  lastTask = lastTask.then(async () => {
    await task().catch(fail);
    session.waiting--;
    session.onChange();
  });
}

/** @param {() => Promise<unknown>} task */
export function load(task) {
  session.loading++;
  inTurn(() => task().finally(() => session.loading--));
  session.onChange();
}
