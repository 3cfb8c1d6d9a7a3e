// Relays the server's DevTools commands to the one tab that the user acted on.

const COMMANDS = new Set([
  "DOM.describeNode", "DOM.disable", "DOM.enable", "DOM.getFlattenedDocument", "DOM.resolveNode", "DOM.setFileInputFiles",
  "Input.dispatchKeyEvent", "Input.dispatchMouseEvent", "Input.insertText", "Network.enable",
  "Page.addScriptToEvaluateOnNewDocument", "Page.captureScreenshot", "Page.createIsolatedWorld", "Page.enable",
  "Page.getFrameTree", "Page.getNavigationHistory", "Page.handleJavaScriptDialog", "Page.navigate",
  "Page.navigateToHistoryEntry", "Page.reload", "Page.removeScriptToEvaluateOnNewDocument",
  "Runtime.addBinding", "Runtime.callFunctionOn", "Runtime.enable", "Runtime.evaluate", "Target.setAutoAttach",
]);
const EVENTS = /^(Target\.(at|de)tached|Page\.(javascriptDialog|domContentEventFired|downloadWillBegin)|Runtime\.bindingCalled)/;
const TRAFFIC = /^Network\.(requestWillBeSent|loadingFinished|loadingFailed)$/;
const PROTECTED = "The browser does not let extensions work on this page. Switch to an ordinary web page.";

/** An error that trying again will not cure. */
export class Refusal extends Error {}

/** The tab that the user is looking at. Where the panel is itself a tab, the one before it. */
export async function currentTab() {
  const [own, tabs] = await Promise.all([chrome.tabs.getCurrent(), chrome.tabs.query({ currentWindow: true })]);
  const others = (own && tabs.length < 2 ? await chrome.tabs.query({}) : tabs).filter((tab) => tab.id !== own?.id);
  return others.sort((a, b) => Number(b.active) - Number(a.active) || (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))[0]?.id;
}

export class Tab {
  /** @type {number | undefined} */
  #attached;
  /** Tabs that were opened by another, newest last. @type {chrome.tabs.Tab[]} */
  #opened = [];
  /** @type {number[]} */
  #trail = [];

  /** @param {(method: string, params?: object) => void} onEvent */
  constructor(onEvent) {
    this.onEvent = onEvent;
    chrome.debugger.onEvent.addListener((source, method, params) => {
      if (source.tabId !== this.#attached) return;
      if (EVENTS.test(method)) onEvent(method, params);
      if (!TRAFFIC.test(method)) return;
      // The server needs to know only that a request is under way: no query, header or body.
      const { requestId, type, frameId, request } = /** @type {any} */ (params);
      onEvent(method, { requestId, type, frameId, url: request?.url.split(/[?#]/)[0].slice(0, 300) });
    });
    chrome.debugger.onDetach.addListener((source) => {
      if (source.tabId === this.#attached) this.#attached = undefined;
    });
    chrome.tabs.onCreated.addListener((tab) => tab.openerTabId && this.#opened.push(tab));
  }

  /** @param {{tab?: number}} job @param {[string, any][]} commands @param {string | null} session */
  async run(job, commands, session) {
    const [[first, params]] = commands;
    if (first === "Tab.attach") return this.#attach(job.tab);
    if (first === "Tab.switch") return this.#switch(job, params.which);
    if (!commands.every(([method]) => COMMANDS.has(method))) throw new Refusal("The server asked for something that is not allowed.");
    if (job.tab !== this.#attached) throw new Refusal("The tab was closed, left for a protected page, or its debugging was cancelled.");
    const target = { tabId: job.tab, ...(session && { sessionId: session }) };
    return (await Promise.all(commands.map(([method, given]) => chrome.debugger.sendCommand(target, method, given)))).at(-1);
  }

  async detach() {
    const tabId = this.#attached;
    this.#attached = undefined;
    if (tabId !== undefined) await chrome.debugger.detach({ tabId }).catch(() => {});
  }

  /** @param {number | undefined} tabId */
  async #attach(tabId) {
    if (tabId === undefined) throw new Refusal("Open a web page first.");
    if (tabId === this.#attached) return;
    await this.detach();
    // A panel that was closed in haste may have left its hold on the tab.
    await chrome.debugger.detach({ tabId }).catch(() => {});
    await chrome.debugger.attach({ tabId }, "1.3").catch((error) => {
      throw new Refusal(/cannot|restricted/i.test(error.message) ? PROTECTED : error.message);
    });
    this.#attached = tabId;
    this.onEvent("Tab.attached");
  }

  /** @param {{tab?: number}} job @param {"new" | "previous" | "close"} which */
  async #switch(job, which) {
    const left = /** @type {number} */ (job.tab);
    const next = which === "new" ? this.#opened.findLast((tab) => tab.openerTabId === left)?.id : this.#trail.pop();
    if (next === undefined) return false;
    if (which === "new") this.#trail.push(left);
    await this.#attach((job.tab = next));
    await chrome.tabs.update(next, { active: true });
    if (which === "close") {
      this.#opened = this.#opened.filter((tab) => tab.id !== left);
      await chrome.tabs.remove(left);
    }
    return true;
  }
}
