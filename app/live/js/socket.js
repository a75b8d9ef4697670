// A connection to the class's server that comes back by itself after a sleep, a lost network or a restart.

const IDLE_TIMEOUT = 25_000; // ms; the server speaks every 10 s
const REPLY_TIMEOUT = 4000; // ms, for a connection to open or a message to be answered

export class ReconnectingSocket {
  /** @type {WebSocket | undefined} */
  #socket;
  #timer = 0;

  /**
   * @param {() => string} path It is asked for at each connection.
   * @param {(view: any, isFirst: boolean) => void} onView `isFirst` since the connection was made
   * @param {(code?: number) => void} onLost
   */
  constructor(path, onView, onLost) {
    this.path = path;
    this.onView = onView;
    this.onLost = onLost;
    // After a sleep, a connection can look open and be dead.
    document.addEventListener("visibilitychange", () => document.hidden || this.#connect());
    addEventListener("online", () => this.#connect());
    this.#connect();
  }

  #drop() {
    if (this.#socket) Object.assign(this.#socket, { onmessage: null, onclose: null }).close();
  }

  #connect() {
    let isFirst = true;
    this.#drop();
    this.#socket = new WebSocket(new URL(this.path(), location.href).href.replace(/^http/, "ws"));
    this.#socket.onclose = ({ code }) => this.#retry(code);
    this.#socket.onmessage = ({ data }) => {
      this.#expectWithin(IDLE_TIMEOUT);
      const view = JSON.parse(data);
      if (!view) return;
      this.onView(view, isFirst);
      isFirst = false;
    };
    this.#expectWithin(2 * REPLY_TIMEOUT);
  }

  /** @param {number} time */
  #expectWithin(time) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#retry(), time);
  }

  /** @param {number} [code] The random wait keeps a whole class from coming back in the same instant. */
  #retry(code) {
    this.#drop();
    this.onLost(code);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#connect(), 500 + 1500 * Math.random());
  }

  /** @param {object} message It is dropped if the connection is down. */
  send(message, timeout = REPLY_TIMEOUT) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#expectWithin(timeout);
    this.#socket.send(JSON.stringify(message));
  }
}
