// The websocket to the paired server. The server may touch a tab only during a job that the user began.

import { currentTab, Refusal, Tab } from "./tab.js";

const RETRY_MS = 1000;
const IDLE_DETACH_MS = 30_000;
// A server that is silent for this long, though it is asked each second, has frozen.
const SILENT_MS = 3500;
const STOP_MS = 1500;

/** @typedef {{tab?: number, isLesson: boolean, resolve: (reply: any) => void, onProgress: (message: any) => void}} Job */

export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  /** In the order begun, which is the order that the server runs them in. @type {Map<number, Job>} */
  #jobs = new Map();
  #tab = new Tab((method, params) => this.#send({ type: "event", method, params }));
  #lastId = 0;
  #retry = 0;
  #idle = 0;
  #heard = 0;
  #beat = 0;
  #reconnect = () => {};
  #inOrder = Promise.resolve();
  connected = false;

  /** @param {(state: "connected" | "refused" | "offline", text: string) => void} onStatus */
  constructor(onStatus) {
    this.onStatus = onStatus;
    addEventListener("pagehide", () => this.#tab.detach());
  }

  /** @param {string} server @param {string} token */
  connect(server, token) {
    clearTimeout(this.#retry);
    clearInterval(this.#beat);
    if (this.#socket) this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket?.close();
    this.#dropped();
    if (!/^wss?:$/.test(URL.canParse(server) ? new URL(server).protocol : "") || server.includes("#"))
      return this.onStatus("refused", "The server's address looks like ws://127.0.0.1:8765.");
    const socket = (this.#socket = new WebSocket(server));
    let refused = false;
    this.#reconnect = () => this.connect(server, token);
    this.#heard = Date.now();
    let asked = 0;
    this.#beat = setInterval(() => {
      // Timers slow down in a hidden panel, so only a question that was really asked counts.
      if (asked < this.#heard) asked = Date.now();
      if (this.connected) this.#send({ type: "ping" });
      if (Date.now() - asked < SILENT_MS - RETRY_MS) return;
      this.onStatus("offline", `The server at ${server} does not answer. Start it again with “sic serve”.`);
      this.#reconnect();
    }, RETRY_MS);
    socket.onopen = () => this.#send({ type: "hello", token });
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.#heard = Date.now() + 1;
      refused = message.code === "unauthorized";
      this.#receive(message);
    };
    socket.onclose = () => {
      clearInterval(this.#beat);
      this.#dropped();
      if (refused) return this.onStatus("refused", "Wrong token. Paste what “sic token” prints, and press Connect.");
      this.onStatus("offline", `No server at ${server}. Start it with “sic serve”.`);
      this.#retry = setTimeout(this.#reconnect, RETRY_MS);
    };
  }

  /** Resolves with the server's last word on the request, which may be an error.
   * @param {{type: string} & Record<string, unknown>} request @param {(message: any) => void} onProgress @returns {Promise<any>} */
  ask(request, onProgress = () => {}, needsTab = true) {
    // The tab is the one in front now, whichever is in front by the time that the step runs.
    const tab = needsTab ? currentTab() : undefined;
    return new Promise((resolve) => {
      this.#inOrder = this.#inOrder.then(async () => {
        const job = { tab: await tab, isLesson: request.type === "teach", resolve, onProgress };
        if (!this.connected) return resolve({ type: "error", message: "Not connected. Start “sic serve”, and connect." });
        if (needsTab) clearTimeout(this.#idle);
        this.#jobs.set(++this.#lastId, job);
        this.#send({ ...request, id: this.#lastId });
      });
    });
  }

  /** Gives the page back, even if the server does not obey. */
  stop() {
    const last = this.#lastId;
    this.#send({ type: "stop" });
    setTimeout(() => {
      const stuck = [...this.#jobs].filter(([id]) => id <= last);
      for (const [, job] of stuck) job.resolve({ type: "error", code: "stopped", message: "Stopped." });
      if (stuck.length) this.#reconnect();
    }, STOP_MS);
  }

  /** Makes the next click of a lesson an assertion, or no longer. @param {boolean} on */
  askForCheck(on) {
    this.#send({ type: "event", method: "Teach.check", params: { on } });
  }

  /** @param {any} message */
  #receive(message) {
    if (message.type === "call") return this.#relay(message);
    if (message.type === "pong") return;
    if (message.type === "ready") {
      this.connected = true;
      return this.onStatus("connected", "Connected");
    }
    const job = this.#jobs.get(message.id);
    if (message.type === "step" || message.type === "taught") return job?.onProgress(message);
    this.#jobs.delete(message.id);
    job?.resolve(message);
    if (job?.tab !== undefined && !this.#running()) this.#idle = setTimeout(() => this.#tab.detach(), IDLE_DETACH_MS);
  }

  #running() {
    return [...this.#jobs.values()].find((job) => job.tab !== undefined);
  }

  /** @param {{call: number, commands: [string, any][], session: string | null}} message */
  async #relay({ call, commands, session }) {
    try {
      const job = this.#running();
      if (!job) throw new Refusal("Open a web page first.");
      this.#send({ type: "reply", call, result: await this.#tab.run(job, commands, session) });
    } catch (error) {
      this.#send({ type: "reply", call, error: /** @type {Error} */ (error).message, final: error instanceof Refusal });
    }
  }

  #dropped() {
    this.connected = false;
    for (const job of this.#jobs.values()) job.resolve({ type: "error", message: "The connection to the server was lost." });
    this.#jobs.clear();
    this.#tab.detach();
  }

  /** @param {object} message */
  #send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }
}
