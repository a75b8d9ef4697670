// The running score: the mean, over the cases answered so far, of risks that Python worked out.
import { all, write } from "../../../static/js/view/dom.js";
import { extensions } from "../../../static/js/view/extensions.js";

extensions.afterShow.push(({ element, state }, { data: { scores } }) => {
  if (!scores) return;
  const answered = [...state.choices]
    .map((letter, index) => scores[index] && { ...scores[index], yours: scores[index].risks[letter] })
    .filter((row) => row?.yours !== undefined);
  /** @type {(get: (row: any) => number) => string} */
  const mean = (get) =>
    answered.length
      ? (answered.reduce((sum, row) => sum + get(row), 0) / answered.length).toFixed(4).replace("-", "−")
      : "–";
  /** @type {Record<string, string | number>} */
  const values = {
    answered: answered.length,
    best_choices: answered.filter((row) => row.yours <= row.best + 1e-12).length,
    yours: mean((row) => row.yours),
    chance: mean((row) => row.chance),
    best: mean((row) => row.best),
    score: mean((row) => row.yours - row.chance),
  };
  for (const slot of all(element, "[data-score]")) write(slot, String(values[slot.dataset.score ?? ""]));
});
