// The running score: the mean, over the cases answered so far, of risks that Python worked out.

export function showScore(element, scores, choices) {
  const answered = [...choices]
    .map((letter, index) => scores[index] && { ...scores[index], yours: scores[index].risks[letter] })
    .filter((row) => row?.yours !== undefined);
  const mean = (get) => answered.reduce((sum, row) => sum + get(row), 0) / answered.length;
  const nats = (get) => (answered.length ? mean(get).toFixed(4).replace("-", "−") : "–");
  const figures = {
    answered: answered.length,
    best_choices: answered.filter((row) => row.yours <= row.best + 1e-12).length,
    yours: nats((row) => row.yours),
    chance: nats((row) => row.chance),
    best: nats((row) => row.best),
    score: nats((row) => row.yours - row.chance),
  };
  for (const slot of element.querySelectorAll("[data-score]")) slot.textContent = figures[slot.dataset.score];
}
