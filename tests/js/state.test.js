import assert from "node:assert/strict";
import { test } from "node:test";
import { flagsOf, visibleFrame } from "../../static/js/state/flags.js";
import { queryFor, readLink } from "../../static/js/state/link.js";
import { afterAction, withChanges } from "../../static/js/state/rules.js";
import { neighbour, readValue, shown } from "../../static/js/state/values.js";
import { goesBeyond, lostEntries } from "../../static/js/state/work.js";
import { config, vectors } from "./handed.js";

const linked = (query) => readLink(config, query).state;

test("texts", () => {
  for (const [name, text, value] of vectors.texts) {
    assert.deepEqual(readValue(config.specs[name], text), value === "refused" ? undefined : value, `${name}=${text}`);
  }
});

test("links, each of which is written back as one that means the same", () => {
  for (const [query, values, refused] of vectors.links) {
    const { state, notes } = readLink(config, query);
    assert.deepEqual([state, [...notes.keys()]], [{ ...config.defaults, ...values }, refused], query);
    assert.deepEqual(linked(queryFor(config, state)), state, query);
  }
});

test("changes, after each of which the link holds the state", () => {
  for (const [query, given, following] of vectors.changes) {
    const state = withChanges(config, linked(query), given);
    assert.deepEqual(state, { ...linked(query), ...given, ...following }, query);
    assert.deepEqual(linked(queryFor(config, state)), state, query);
  }
});

test("flags", () => {
  for (const [query, held, notHeld] of vectors.flags) {
    const flags = flagsOf(config, linked(query));
    assert.deepEqual(
      [...held, ...notHeld].filter((flag) => flags.has(flag)),
      held,
      query,
    );
  }
});

test("an action cannot move a fixed control", () => {
  const before = linked("hide=who,own&own=1,2");
  assert.deepEqual(afterAction(config, before, { who: "coin", own: [], noise: 1 }), { ...before, noise: 1 });
});

test("a frame shows only the conditional frames that hold", () => {
  const frame = { text: { a: "1" }, when: { "answers !wind": { text: { b: "2" } }, wind: { text: { c: "3" } } } };
  assert.deepEqual(visibleFrame(frame, new Set(["answers"])).text, { a: "1", b: "2" });
});

test("adding to work loses none, and removing or changing it does", () => {
  for (const [name, before, after, lost, isMore] of [
    ["own", [1, 2, 3], [1, 2, 3, 0], 0, true],
    ["own", [1, 2, 3], [1], 2, false],
    ["choices", "a_b", "acb", 0, true],
    ["choices", "a_b", "b_b", 1, false],
    ["state_slope", "", "0.1", 0, true],
    ["state_slope", "0.1", "0.13", 1, false],
  ]) {
    assert.deepEqual(
      [lostEntries(config, name, before, after), goesBeyond(config, name, after, before)],
      [lost, isMore],
    );
  }
});

test("neighbours stop at the ends, and values are shown on their steps", () => {
  const { log_range: range, cancel } = config.specs;
  assert.deepEqual([neighbour(range, 0.8, 1), neighbour(range, 2, 1), shown(cancel, -1)], [1.2, undefined, "−1.0"]);
  assert.deepEqual([shown(config.specs.episodes, 200000), shown(config.specs.seed, 200000)], ["200,000", "200000"]);
});
