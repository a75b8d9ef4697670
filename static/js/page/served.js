// Connects a served page to its server.
import { keepConnected } from "../transport/recovery.js";
import { one } from "../view/dom.js";
import { panelPort } from "../view/internals.js";
import { after, loadScript } from "./scripts.js";

/**
 * Panel's scripts serve only the connection, so they load once the plots have been painted.
 * @type {(widget: Widget, beforeReload: () => void) => Promise<void>}
 */
export async function connectToServer(widget, beforeReload) {
  const { connection, root } = widget;
  if (!connection) return;
  window.nudgelab.attachPanel = (model) => connection.attach(panelPort(model));
  await after(
    widget,
    () => widget.layouts && document.readyState !== "loading" && !one(root, "[data-status=building]"),
  );
  keepConnected(connection, one(document, "#bokeh").dataset.src, beforeReload);
  const template = one(document, "template#connection");
  await Promise.all(JSON.parse(template.dataset.scripts).map((/** @type {string} */ src) => loadScript({ src })));
  document.body.append(document.importNode(template.content, true));
}
