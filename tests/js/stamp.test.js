import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { isCut, stamped } from "../../static/js/state/stamp.js";
import { config } from "./handed.js";

const { made, whole, cut } = JSON.parse(readFileSync(new URL("../data/stamp-vectors.json", import.meta.url), "utf8"));

test("stamps, also on a page with other defaults and more settings", () => {
  const later = { ...config, defaults: { ...config.defaults, seed: 7 }, specs: { ...config.specs, answer: {} } };
  for (const page of [config, later]) {
    for (const [query, time, link] of made) assert.equal(stamped(page, query, time), link);
    for (const query of [...whole, ...made.map((each) => each[2]), "seed=7"]) assert.ok(!isCut(page, query), query);
    for (const query of cut) assert.ok(isCut(page, query), query);
  }
});
