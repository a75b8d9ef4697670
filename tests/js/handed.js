// What Python hands the browser, written out by tests/app/settings/test_vectors.py, which runs these tests.
import { readFileSync } from "node:fs";

export const { config, block, rows } = JSON.parse(readFileSync(process.env.NUDGELAB_HANDED, "utf8"));
export const vectors = JSON.parse(readFileSync(new URL("../data/settings-vectors.json", import.meta.url), "utf8"));
