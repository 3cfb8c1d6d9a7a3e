// Relays the server's DevTools commands to the one tab that the user acted on.

const COMMANDS = new Set([
  "DOM.describeNode", "DOM.disable", "DOM.enable", "DOM.getFlattenedDocument", "DOM.resolveNode",
  "Input.dispatchKeyEvent", "Input.dispatchMouseEvent", "Input.insertText", "Network.enable",
  "Page.addScriptToEvaluateOnNewDocument", "Page.captureScreenshot", "Page.createIsolatedWorld", "Page.enable",
  "Page.getFrameTree", "Page.getNavigationHistory", "Page.handleJavaScriptDialog", "Page.navigate",
  "Page.navigateToHistoryEntry", "Page.reload", "Page.removeScriptToEvaluateOnNewDocument",
  "Runtime.addBinding", "Runtime.callFunctionOn", "Runtime.enable", "Runtime.evaluate", "Target.setAutoAttach",
]);
const EVENTS = /^(Target\.(at|de)tached|Page\.(javascriptDialog|domContentEventFired|downloadWillBegin)|Runtime\.bindingCalled)/;
const TRAFFIC = /^Network\.(requestWillBeSent|loadingFinished|loadingFailed)$/;
const INTRUDED =
  "Another extension, such as a password manager, has put a frame in this page, and the browser keeps SIC out while it is there. Close that extension's menu, or turn it off for this site, and try again.";
const PROTECTED = "The browser does not let extensions work on this page. Switch to an ordinary web page.";

/** An error that trying again will not cure. */
export class Refusal extends Error {}

/** @param {string} message why the browser would not attach */
function causeOf(message) {
  if (/different extension/i.test(message)) return INTRUDED;
  return /no tab with/i.test(message) ? "The tab was closed." : /cannot|restricted/i.test(message) ? PROTECTED : message;
}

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
  #isCancelled = false;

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
    chrome.debugger.onDetach.addListener((source, reason) => {
      if (source.tabId !== this.#attached) return;
      this.#attached = undefined;
      this.#isCancelled = reason === "canceled_by_user";
    });
    chrome.tabs.onCreated.addListener((tab) => tab.openerTabId && this.#opened.push(tab));
  }

  /** @param {{tab?: number, isLesson?: boolean}} job @param {[string, any][]} commands @param {string | null} session */
  async run(job, commands, session) {
    const [[first, params]] = commands;
    if (first === "Tab.attach") return this.#attach(job.tab);
    if (first === "Tab.switch") return this.#switch(job, params.which);
    if (first === "Tab.forgetOpened") return void (this.#opened = []);
    if (!commands.every(([method]) => COMMANDS.has(method))) throw new Refusal("The server asked for something that is not allowed.");
    if (job.tab !== this.#attached && this.#isCancelled) throw new Refusal("The tab's debugging was cancelled in the browser's bar.");
    if (job.tab !== this.#attached) {
      await this.#attach(job.tab);
      throw new Error("The browser let go of the tab for a moment.");
    }
    const target = { tabId: job.tab, ...(session && { sessionId: session }) };
    return (await Promise.all(commands.map(([method, given]) => chrome.debugger.sendCommand(target, method, given)))).at(-1);
  }

  async detach() {
    const tabId = this.#attached;
    this.#attached = undefined;
    if (tabId === undefined) return;
    // The page may be holding clicks back, or showing marks. One that is frozen must not keep the tab attached.
    const released = chrome.debugger.sendCommand({ tabId }, "Runtime.evaluate", { expression: "dispatchEvent(new Event('sic-release'))" });
    await Promise.race([released.catch(() => {}), new Promise((resolve) => setTimeout(resolve, 300))]);
    if (this.#attached !== tabId) await chrome.debugger.detach({ tabId }).catch(() => {});
  }

  /** @param {number | undefined} tabId */
  async #attach(tabId) {
    if (tabId === undefined) throw new Refusal("Open a web page first.");
    if (tabId === this.#attached) return;
    await this.detach();
    // A panel that was closed in haste may have left its hold on the tab.
    await chrome.debugger.detach({ tabId }).catch(() => {});
    await chrome.debugger.attach({ tabId }, "1.3").catch((error) => {
      throw new Refusal(causeOf(error.message));
    });
    this.#isCancelled = false;
    this.#attached = tabId;
    this.onEvent("Tab.attached");
  }

  /** @param {{tab?: number, isLesson?: boolean}} job @param {"new" | "previous" | "close" | "return"} which `return` leaves a tab that the user closed. */
  async #switch(job, which) {
    const left = /** @type {number} */ (job.tab);
    const next = which === "new" ? this.#opened.findLast((tab) => tab.openerTabId === left)?.id : this.#trail.pop();
    if (next === undefined) return false;
    if (which === "new") this.#trail.push(left);
    if (which === "new" && job.isLesson) this.#opened = [];
    await this.#attach((job.tab = next));
    await chrome.tabs.update(next, { active: true });
    if (which === "close") {
      this.#opened = this.#opened.filter((tab) => tab.id !== left);
      await chrome.tabs.remove(left);
    }
    return true;
  }
}
