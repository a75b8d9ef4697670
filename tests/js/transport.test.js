import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { unpack } from "../../static/js/transport/blocks.js";
import { keysAround, locate } from "../../static/js/transport/keys.js";
import { Store } from "../../static/js/transport/store.js";
import { columnsOf } from "../../static/js/view/layers.js";
import { block, config, rows } from "./handed.js";

const furthest = (one, other) => Math.max(...one.map((value, place) => Math.abs(value - other[place])));

test("a block that Python packed unpacks to its decimals, with one object for a shared value", async () => {
  const unpacked = await unpack(block);
  for (const [row, values] of rows.entries()) assert(furthest(values, unpacked.frame(String(row)).data.row) < 5.1e-5);
  assert(furthest(rows[0], unpacked.frame("0").data.lone) < 5.1e-3);
  assert.equal(unpacked.frame("a").data.shared, unpacked.frame("b").data.shared);
});

test("neighbours follow the rules, and reach along the whole control that is in hand", () => {
  const state = { ...config.defaults, rounds: 2 };
  assert(keysAround(config, "ensemble", state).includes("ensemble?log_range=1.2&first_nudges=12&seed=0&rounds=0"));
  assert.deepEqual(
    [undefined, "watched"].map((inHand) => keysAround(config, "log", state, inHand).length),
    [3, 16],
  );
  assert.equal(locate(config, "log", state).frame, "0.1");
});

function storeThatRecords() {
  const sent = [];
  return [
    new Store(
      () => undefined,
      { open: true, send: (message) => sent.push(message) },
      () => {},
    ),
    sent,
  ];
}

test("the store asks once, drops what is overtaken, and joins pieces", async () => {
  const [store, sent] = storeThatRecords();
  for (const key of ["a", "a", "b"]) store.want([key], ["ahead"]);
  assert.deepEqual(sent, [
    { ask: { a: true }, drop: {} },
    { ask: { b: true }, drop: { a: 1 } },
  ]);
  await store.receive({ key: "b", piece: block.slice(0, 100), progress: 0.5 });
  await store.receive({ key: "b", block: block.slice(100) });
  assert.deepEqual(store.get("b").block.frame("a").data.shared, ["once"]);
});

test("a passing failure is forgotten, so that it is asked for again, and a refusal is not", async () => {
  mock.timers.enable({ apis: ["setTimeout"] });
  const [store] = storeThatRecords();
  await store.receive({ key: "a", error: "failed", passing: true });
  await store.receive({ key: "b", error: "refused" });
  mock.timers.tick(500);
  mock.timers.reset();
  assert.deepEqual([store.get("a"), store.get("b")], [undefined, { error: "refused" }]);
});

test("an animated line shows its points up to the time played", () => {
  const line = { x: [1, 2, 3], y: 5, at: [0, 1, 2], colour: "text", dash: "solid", width: 2, alpha: 1 };
  const { x, y } = columnsOf("lines", [line], { time: 1 }, [0, 1], () => 1);
  assert.deepEqual([x, y], [[[1, 2]], [[5, 5]]]);
});
