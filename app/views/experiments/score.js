// The running score: counts and means, over the cases answered so far, of risks that Python worked out.
import { all, write } from "../../../static/js/view/dom.js";

const TIE = 1e-12;

/** @type {(element: HTMLElement, choices: string, scores: any[]) => void} */
export function showScore(element, choices, scores) {
  const answered = [...choices]
    .map((letter, index) => scores[index] && { ...scores[index], yours: scores[index].risks[letter] })
    .filter((row) => row?.yours !== undefined);
  const count = answered.length;
  /** @type {(get: (row: any) => number) => string} */
  const mean = (get) =>
    count ? (answered.reduce((sum, row) => sum + get(row), 0) / count).toFixed(4).replace("-", "−") : "–";
  const best = answered.filter((row) => row.yours <= row.best + TIE).length;
  const better = answered.filter((row) => row.yours < row.chance - TIE).length;
  const cases = `${count} scored case${count === 1 ? "" : "s"}`;
  /** @type {Record<string, string | number>} */
  const values = {
    summary: count ? `You did better than guessing on ${better} of ${cases}, and made the best choice on ${best}.` : "",
    answered: count,
    best_choices: best,
    yours: mean((row) => row.yours),
    chance: mean((row) => row.chance),
    best: mean((row) => row.best),
    score: mean((row) => row.yours - row.chance),
  };
  for (const slot of all(element, "[data-score]")) write(slot, String(values[slot.dataset.score ?? ""]));
}
