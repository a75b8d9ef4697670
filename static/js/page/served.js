// Starts the page of `nudgelab serve`.
import { downloadBlock } from "../transport/download.js";
import { startPage } from "./page.js";

startPage((key, request, { addresses }) => downloadBlock(addresses.blocks + key, request));
