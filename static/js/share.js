// The Share panel, and the message that lets a course page fit its frame to the widget.
import { linkTo } from "./link.js";

// Canvas LMS resizes a frame on this message by itself. Other pages use the snippet's script.
const RESIZE = "lti.frameResize";
const FIT_SCRIPT =
  `addEventListener("message", (e) => { for (const f of document.querySelectorAll("iframe")) ` +
  `if (f.contentWindow === e.source && e.data?.subject === "${RESIZE}") f.style.height = e.data.height + "px"; });`;
// Pixels, in a frame 700 wide. They serve only where a course site strips the script.
const HEIGHTS = { lesson: 2450, log: 1300, ensemble: 1300, replay: 1500, experiments: 1850 };

function snippet(link, view) {
  const frame = document.createElement("iframe");
  const attributes = {
    src: link,
    title: document.title,
    width: "100%",
    height: HEIGHTS[view],
    style: "border: 0; display: block",
    sandbox: "allow-scripts allow-same-origin allow-downloads",
  };
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, value);
  return `${frame.outerHTML}\n<script>${FIT_SCRIPT}<\/script>`;
}

export function bindShare(lab) {
  const panel = lab.root.querySelector("[data-share]");
  const { view, link, code, said } = panel.elements;
  const boxes = [...panel.querySelectorAll("[name=hide]")];
  const toggle = lab.root.querySelector("[data-share-toggle]");

  function update() {
    if (panel.hidden) return;
    const hide = [...new Set([...lab.state.hide, ...boxes.filter((box) => box.checked).map((box) => box.value)])];
    const tour = view.value === "lesson" ? {} : { step: 0, guess: "none" };
    link.value = linkTo(lab.config, { ...lab.state, ...tour, view: view.value, hide });
    code.value = snippet(link.value, view.value);
    said.value = "";
  }

  function show(open) {
    panel.hidden = !open;
    toggle.setAttribute("aria-expanded", open);
    view.value = lab.state.view;
    // What a quiz hides stays hidden in any link that a student makes from it.
    for (const box of boxes) box.checked = box.disabled = lab.state.hide.includes(box.value);
    update();
  }

  toggle.addEventListener("click", () => show(panel.hidden));
  panel.addEventListener("input", update);
  panel.addEventListener("submit", (event) => event.preventDefault());
  panel.addEventListener("keydown", ({ key }) => key === "Escape" && (show(false), toggle.focus()));
  panel.addEventListener("click", ({ target }) => {
    if (!target.dataset.copy) return;
    panel.elements[target.dataset.copy].select();
    // The newer clipboard call is not allowed on a classroom's plain http.
    said.value = document.execCommand("copy") ? "Copied." : "Selected: press Ctrl+C to copy.";
  });
  lab.addEventListener("change", update);
  const isLocal = location.protocol === "file:" || ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  panel.querySelector("[data-local]").hidden = !isLocal;
}

export function reportHeight() {
  if (parent === window) return;
  document.documentElement.classList.add("framed");
  const report = () => parent.postMessage({ subject: RESIZE, height: Math.ceil(document.body.getBoundingClientRect().height) }, "*");
  new ResizeObserver(report).observe(document.body);
  addEventListener("load", () => setTimeout(report, 1000)); // in case the course page listened late
}
