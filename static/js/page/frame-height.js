// Lets a course page fit its frame to the widget.

// Canvas LMS resizes a frame on this message by itself. Other pages use the snippet's script.
const RESIZE = "lti.frameResize";
const FIT_SCRIPT =
  `addEventListener("message", (e) => { for (const f of document.querySelectorAll("iframe")) ` +
  `if (f.contentWindow === e.source && e.data?.subject === "${RESIZE}") f.style.height = e.data.height + "px"; });`;

/** @type {(link: string, height: string) => string} The height serves only where a course site strips the script. */
export function snippet(link, height) {
  const [frame, script] = [document.createElement("iframe"), document.createElement("script")];
  const attributes = {
    src: link,
    title: document.title,
    width: "100%",
    height,
    style: "border: 0; display: block",
    sandbox: "allow-scripts allow-same-origin allow-downloads",
  };
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, value);
  script.textContent = FIT_SCRIPT;
  return `${frame.outerHTML}\n${script.outerHTML}`;
}

export function reportHeight() {
  if (parent === window) return;
  document.documentElement.classList.add("framed");
  const height = () => Math.ceil(document.body.getBoundingClientRect().height);
  const report = () => parent.postMessage({ subject: RESIZE, height: height() }, "*");
  new ResizeObserver(report).observe(document.body);
  addEventListener("load", () => setTimeout(report, 1000)); // in case the course page listened late
}
