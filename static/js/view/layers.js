// Turns the pieces of a scene (app/render/scene.py) into the columns of a plot's layers (app/render/plots.py).

/** @typedef {(piece: Piece) => any} Getter */

/** @type {Record<string, number[]>} */
const DASHES = { solid: [], dashed: [9, 7], dotted: [2, 4], dotdash: [12, 4, 3, 4] };

/** @type {(value: any) => boolean} */
const isList = (value) => typeof value === "object";
/** @type {(value: any, count: number) => any[]} */
const spread = (value, count) => (isList(value) ? value : Array(count).fill(value));

/**
 * A piece as it stands at this point of the animation, and of the setting that it follows.
 * @type {(piece: Piece, layer: string, moment: Moment, height: number[]) => Piece}
 */
function atPresent(piece, layer, { time, state }, height) {
  if (piece.y === null) return { ...piece, x: piece.follows ? spread(state[piece.follows], 2) : piece.x, y: height };
  if (!piece.at) return piece;
  const end = Math.max(1, piece.at.findLastIndex((/** @type {number} */ moment) => moment <= time + 1e-9) + 1);
  const cut = (/** @type {any} */ values) =>
    isList(values) ? values.slice(layer === "marks" ? end - 1 : 0, end) : values;
  return { ...piece, x: cut(piece.x), y: cut(piece.y), low: cut(piece.low), high: cut(piece.high) };
}

/**
 * One row a piece, or with `each`, one row for each of its points.
 * @type {(pieces: Piece[], getters: Record<string, Getter>, each?: boolean) => Record<string, any[]>}
 */
function table(pieces, getters, each = false) {
  const column = (/** @type {Getter} */ get) =>
    each ? pieces.flatMap((p) => Array.from(spread(get(p), p.x.length))) : pieces.map(get);
  return Object.fromEntries(Object.entries(getters).map(([name, get]) => [name, column(get)]));
}

/** @type {(layer: string, visible: Piece[], moment: Moment, height: number[], token: (name: string) => any) => object} */
export function columnsOf(layer, visible, moment, height, token) {
  const pieces = visible.map((piece) => atPresent(piece, layer, moment, height));
  const scale = token("--plot-scale");
  /** @type {Getter[]} */
  const [x, y, alpha] = [(p) => p.x, (p) => p.y, (p) => p.alpha];
  /** @type {Getter} */
  const colour = (p) =>
    isList(p.colour) ? p.colour.map((/** @type {string} */ name) => token(`--${name}`)) : token(`--${p.colour}`);
  switch (layer) {
    case "dots": {
      const { x = [], y = [] } = pieces[0] ?? {};
      return { x, y, radius: new Float32Array(x.length).fill(token("--dot-size") / 2) };
    }
    case "bands": {
      /** @type {(out: number[], back: number[]) => number[]} */
      const round = (out, back) => [...out, ...[...back].reverse()];
      return table(pieces, { x: (p) => round(p.x, p.x), y: (p) => round(p.low, p.high), colour, alpha });
    }
    case "marks":
    case "cloud":
      return table(pieces, { x, y, colour, alpha, marker: (p) => p.marker, size: (p) => p.size * scale }, true);
    case "labels": {
      /** @type {Getter[]} */
      const [dx, dy] = [(p) => p.dx * scale, (p) => -p.dy * scale];
      return table(pieces, { x, y, colour, dx, dy, text: (p) => p.text, anchor: (p) => p.anchor });
    }
    default: {
      /** @type {Record<string, Getter>} */
      const stroke = {
        dash: (p) => DASHES[p.dash].map((length) => Math.round(length * scale)),
        width: (p) => p.width * scale,
      };
      return table(pieces, { x, y: (p) => spread(p.y, p.x.length), colour, alpha, ...stroke });
    }
  }
}
