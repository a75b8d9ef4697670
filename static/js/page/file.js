// Starts a single exported file, which holds BokehJS and every block at its end.
import { inflate } from "../transport/blocks.js";
import { startPage } from "./page.js";
import { runScript, whenArrived } from "./scripts.js";

startPage(whenArrived, async () => runScript(await inflate(await whenArrived("bokeh")).text()));
