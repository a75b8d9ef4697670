// All that a student could read, or have read to her, but for the numbers of the ball that is rolling.
() => {
  const plots = [...document.querySelectorAll("[data-plot]:not([data-empty])")].filter((each) =>
    each.checkVisibility(),
  );
  const column = (name) =>
    plots.flatMap((host) => nudgelab.plotAt(host).sources.flatMap(({ data }) => [...(data[name] ?? [])]));
  const main = document.querySelector("main").cloneNode(true);
  for (const each of main.querySelectorAll("[hidden], [data-roll]")) each.remove();
  const gusts = [...document.querySelectorAll("[data-part=log] .gust")].filter((each) =>
    each.checkVisibility({ visibilityProperty: true }),
  );
  return {
    words: [main.textContent, ...plots.map((host) => host.ariaLabel)].join(" "),
    labels: column("text"),
    colours: column("colour"),
    gusts: gusts.length,
  };
};
