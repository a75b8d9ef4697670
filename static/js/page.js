// Starts a whole page, served or exported.
import { CHANGES } from "./actions.js";
import { Lab } from "./lab.js";
import { AddressBar, linkTo, readLink } from "./link.js";
import { keepConnected } from "./recovery.js";
import { bindShare, reportHeight } from "./share.js";

function showNotes(root, notes) {
  const template = root.querySelector("template[data-notes]");
  if (!notes.length) return;
  for (const note of notes) template.content.querySelector("ul").appendChild(document.createElement("li")).textContent = note;
  template.replaceWith(template.content);
}

/** Links change the page in place, but each has the true address, to copy or open elsewhere. */
function addressLinks(lab) {
  for (const link of lab.root.querySelectorAll("a[data-action]")) {
    link.href = linkTo(lab.config, { ...lab.state, ...CHANGES[link.dataset.action](lab, link.dataset) });
  }
}

/** Panel's scripts serve only the connection, so they load once the first screen has been painted. */
function connectLater(lab) {
  const template = document.querySelector("template#connection");
  const start = async () => {
    if (lab.root.querySelector("[data-status=building]") || !lab.figures) return;
    lab.removeEventListener("render", start);
    await new Promise((resolve) => setTimeout(resolve));
    const load = (src) =>
      new Promise((onload) => document.head.append(Object.assign(document.createElement("script"), { src, async: false, onload })));
    await Promise.all(JSON.parse(template.dataset.scripts).map(load));
    document.body.append(document.importNode(template.content, true));
  };
  lab.addEventListener("render", start);
}

function showBlocksAsTheyArrive(lab) {
  const timer = setInterval(() => lab.render(), 200);
  addEventListener("DOMContentLoaded", () => {
    clearInterval(timer);
    lab.render();
  });
}

function startPage() {
  const json = (id) => JSON.parse(document.getElementById(id).textContent);
  const [root, config] = [document.querySelector(".nudgelab"), json("config")];
  const { state, notes } = readLink(config, location.search);
  showNotes(root, notes);
  const lab = new Lab(root, config, json("blocks"), state);
  const addressBar = new AddressBar(lab);
  addressLinks(lab);
  lab.addEventListener("change", () => setTimeout(addressLinks, 0, lab));
  bindShare(lab);
  reportHeight();
  if (!config.served) showBlocksAsTheyArrive(lab);
  else {
    keepConnected(lab.connection, document.getElementById("bokeh").src, () => addressBar.write());
    connectLater(lab);
  }
  return lab;
}

window.nudgelab = startPage();
