// Connects a served page to its server.
import { HttpFetcher } from "../transport/http.js";
import { keepConnected } from "../transport/recovery.js";
import { one } from "../view/dom.js";
import { openSession, panelPort } from "../view/internals.js";
import { after, loadScript } from "./scripts.js";

/**
 * Panel's scripts serve only the socket, so they load once the plots have been painted. Until then HTTP stands in.
 * @type {(widget: Widget, beforeReload: () => void) => Promise<void>}
 */
export async function connectToServer(widget, beforeReload) {
  const { connection, root, store } = widget;
  if (!connection) return;
  const address = location.pathname.replace(/\/?$/, "/block");
  connection.startWith(new HttpFetcher(location.origin + address, (result) => store.receive(result)));
  keepConnected(connection, beforeReload);
  addEventListener("error", ({ target }) => target instanceof HTMLScriptElement && connection.markLost(true), true);
  window.nudgelab.attachPanel = (model) => connection.attach(panelPort(model));
  await after(
    widget,
    () => widget.layouts && document.readyState !== "loading" && !one(root, "[data-status=building]"),
  );
  const host = one(document, "#connection");
  await Promise.all(JSON.parse(host.dataset.scripts).map((/** @type {string} */ src) => loadScript({ src })));
  connection.dispatchEvent(new Event("opening"));
  if (!(await openSession(host))) connection.markLost(true);
}
