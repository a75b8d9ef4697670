// Turns the pieces of a scene (app/frames/scene.py) into the columns of a figure's layers (app/figures.py).

const DASHES = { solid: [], dashed: [9, 7], dotted: [2, 4], dotdash: [12, 4, 3, 4] };

const isList = (value) => typeof value === "object";
const spread = (value, count) => (isList(value) ? value : Array(count).fill(value));

/** A piece as it stands at this point of the film, and of the setting that it follows. */
function atPresent(piece, layer, { time, state, height }) {
  if (piece.y === null) return { ...piece, x: piece.follows ? spread(state[piece.follows], 2) : piece.x, y: height };
  if (!piece.at) return piece;
  const end = Math.max(1, piece.at.findLastIndex((moment) => moment <= time + 1e-9) + 1);
  const cut = (values) => (isList(values) ? values.slice(layer === "marks" ? end - 1 : 0, end) : values);
  return { ...piece, x: cut(piece.x), y: cut(piece.y), low: cut(piece.low), high: cut(piece.high) };
}

/** One row a piece, or with `each`, one row for each of its points. */
function table(pieces, getters, each = false) {
  const column = (get) => (each ? pieces.flatMap((p) => Array.from(spread(get(p), p.x.length))) : pieces.map(get));
  return Object.fromEntries(Object.entries(getters).map(([name, get]) => [name, column(get)]));
}

export function columnsOf(layer, visible, moment, token) {
  const pieces = visible.map((piece) => atPresent(piece, layer, moment));
  const scale = token("--plot-scale");
  const [x, y, alpha] = [(p) => p.x, (p) => p.y, (p) => p.alpha];
  const ink = (p) => (isList(p.ink) ? p.ink.map((name) => token(`--${name}`)) : token(`--${p.ink}`));
  switch (layer) {
    case "dots":
      return { x: pieces[0]?.x ?? [], y: pieces[0]?.y ?? [] };
    case "bands": {
      const round = (out, back) => [...out, ...[...back].reverse()];
      return table(pieces, { x: (p) => round(p.x, p.x), y: (p) => round(p.low, p.high), ink, alpha });
    }
    case "marks":
    case "cloud":
      return table(pieces, { x, y, ink, alpha, marker: (p) => p.marker, size: (p) => p.size * scale }, true);
    case "labels": {
      const [dx, dy] = [(p) => p.dx * scale, (p) => -p.dy * scale];
      return table(pieces, { x, y, ink, dx, dy, text: (p) => p.text, anchor: (p) => p.anchor });
    }
    default: {
      const stroke = { dash: (p) => DASHES[p.dash].map((length) => Math.round(length * scale)), width: (p) => p.width * scale };
      return table(pieces, { x, y: (p) => spread(p.y, p.x.length), ink, alpha, ...stroke });
    }
  }
}
