import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { unpack } from "../../static/js/transport/blocks.js";
import { Failure } from "../../static/js/transport/download.js";
import { keysAround, locate } from "../../static/js/transport/keys.js";
import { Store } from "../../static/js/transport/store.js";
import { columnsOf } from "../../static/js/view/layers.js";
import { block, config, rows } from "./handed.js";

const furthest = (one, other) => Math.max(...one.map((value, place) => Math.abs(value - other[place])));

test("a block that Python packed unpacks to its decimals, with one object for a shared value", async () => {
  const unpacked = await unpack(block);
  // Rows are read only when they are wanted, in whatever order.
  const inAnyOrder = [...rows.entries()].sort(([one], [other]) => (one % 2) - (other % 2));
  for (const [row, values] of inAnyOrder) assert(furthest(values, unpacked.frame(String(row)).data.row) < 5.1e-5);
  assert(furthest(rows[0], unpacked.frame("0").data.lone) < 5.1e-3);
  assert.equal(unpacked.frame("a").data.shared, unpacked.frame("b").data.shared);
});

test("neighbours follow the rules, and reach along the whole of the active slider", () => {
  const state = { ...config.defaults, rounds: 2 };
  assert(keysAround(config, "ensemble", state).includes("ensemble?log_range=1.2&first_nudges=12&seed=0&rounds=0"));
  assert.deepEqual(
    [undefined, "watched"].map((activeSlider) => keysAround(config, "log", state, activeSlider).length),
    [3, 16],
  );
  assert.equal(locate(config, "log", state).frame, "0.1");
});

/** Each request that the store makes is kept, for the test to answer. */
function storeThatRecords() {
  const requests = [];
  const source = (key, request) =>
    new Promise((resolve, reject) => requests.push({ key, ...request, resolve, reject }));
  let changed = () => {};
  const nextChange = () =>
    new Promise((resolve) => {
      changed = resolve;
    });
  return { store: new Store(source, () => changed()), requests, nextChange };
}

test("the store asks once, gives up what is overtaken, and only then looks ahead", async () => {
  const { store, requests, nextChange } = storeThatRecords();
  for (const key of ["a", "a", "b"]) store.want([key], ["c"]);
  requests[1].resolve(block);
  await nextChange();
  store.want(["b"], ["c"]);
  assert.deepEqual(
    requests.map(({ key, signal, isAhead }) => [key, signal.aborted, isAhead]),
    [
      ["a", true, false],
      ["b", false, false],
      ["c", false, true],
    ],
  );
  assert.deepEqual(store.get("b").block.frame("a").data.shared, ["once"]);
});

test("slow work that is needed no longer is given up, even if it is a neighbour of the screen", async () => {
  const { store, requests, nextChange } = storeThatRecords();
  store.want(["card", "study"], []);
  requests[0].resolve(block);
  await nextChange();
  store.want(["card"], ["study"]);
  assert.deepEqual(
    requests.slice(1).map(({ key, signal, isAhead }) => [key, signal.aborted, isAhead]),
    [
      ["study", true, false],
      ["study", false, true],
    ],
  );
});

test("the store says how long the screen has been out of date, through changes of mind", async (t) => {
  const { store, requests, nextChange } = storeThatRecords();
  let now = 0;
  t.mock.method(performance, "now", () => now);
  for (const key of ["a", "b", "c"]) {
    now += 1000;
    store.want([key], []);
  }
  requests[2].resolve(block);
  await nextChange();
  for (const key of ["c", "d"]) store.want([key], []);
  assert.deepEqual(
    requests.map(({ waited }) => waited),
    [0, 1, 2, 0],
  );
});

test("a passing failure or a block cut short is asked for again, and a refusal is not", async () => {
  mock.timers.enable({ apis: ["setTimeout"] });
  globalThis.location = { protocol: "http:" };
  globalThis.self = {};
  const { store, requests, nextChange } = storeThatRecords();
  store.want(["a", "b", "c"], []);
  const endings = [
    () => requests[0].reject(new Failure("failed", true)),
    () => requests[1].resolve(block.slice(0, 100)),
    () => requests[2].reject(new Failure("refused")),
  ];
  for (const end of endings) await Promise.all([nextChange(), end()]);
  assert(["a", "b", "c"].every((key) => store.get(key).error));
  mock.timers.tick(1000);
  mock.timers.reset();
  store.want(["a", "b", "c"], []);
  assert.deepEqual(
    requests.slice(3).map(({ key, isRetry }) => [key, isRetry]),
    [
      ["a", true],
      ["b", true],
    ],
  );
});

test("an animated line shows its points up to the time played", () => {
  const line = { x: [1, 2, 3], y: 5, at: [0, 1, 2], colour: "text", dash: "solid", width: 2, alpha: 1 };
  const { x, y } = columnsOf("lines", [line], { time: 1 }, [0, 1], () => 1);
  assert.deepEqual([x, y], [[[1, 2]], [[5, 5]]]);
});
