// Unpacks a block of frames, as packed by app/render/frame.py.

const FINE = 64;

/** @type {(bytes: Uint8Array, rows: number, columns: number, decimals: number) => (row: number) => Float64Array} */
function readRows(bytes, rows, columns, decimals) {
  const count = rows * columns;
  const whole = new Int32Array(count);
  let known = 0;
  /** @param {number} end Each row builds on the one before, so all up to it are read, but only once it is wanted. */
  function readUpTo(end) {
    for (let i = known; i < end; i++) {
      const folded = bytes[i] | (bytes[count + i] << 8) | (bytes[2 * count + i] << 16) | (bytes[3 * count + i] << 24);
      whole[i] = ((folded >>> 1) ^ -(folded & 1)) + (i >= 3 * columns ? whole[i - columns] : 0);
    }
    known = Math.max(known, end);
  }
  const [fine, scale] = [rows > 1 ? FINE : 1, 10 ** decimals];
  return (row) => {
    readUpTo((row + 1) * columns);
    return new Float64Array(columns).map((_, i) => {
      const line = (whole[i] + (row && row * whole[columns + i])) / fine;
      return (line + (row > 1 ? whole[row * columns + i] : 0)) / scale;
    });
  };
}

export class Block {
  #parsed = new Map();

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    let offset = bytes.indexOf(0) + 1;
    const [header, ...lines] = new TextDecoder().decode(bytes.subarray(0, offset - 1)).split("\n");
    /** @type {{ frames: string[], arrays: number[][] }} */
    const { frames, arrays } = JSON.parse(header);
    this.names = frames;
    this.lines = lines;
    this.arrays = arrays.map(([rows, columns, decimals]) => {
      offset += 4 * rows * columns;
      return readRows(bytes.subarray(offset - 4 * rows * columns, offset), rows, columns, decimals);
    });
  }

  /**
   * Lines are parsed when first used and then kept, so a shared value is the same object in every frame.
   * @param {number} number
   */
  #line(number) {
    if (!this.#parsed.has(number)) this.#parsed.set(number, this.#resolve(JSON.parse(this.lines[number])));
    return this.#parsed.get(number);
  }

  /** @param {any} value @returns {any} */
  #resolve(value) {
    if (value === null || typeof value !== "object") return value;
    if ("$shared" in value) return this.#line(this.names.length + value.$shared);
    if ("$rows" in value) return this.arrays[value.$rows](value.row);
    for (const key of Object.keys(value)) if (typeof value[key] === "object") value[key] = this.#resolve(value[key]);
    return value;
  }

  /** @param {string} name @returns {PackedFrame} */
  frame(name) {
    return this.#line(this.names.indexOf(name));
  }
}

/** @param {string} packed deflated, in base64 */
export function inflate(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const inflater = new DecompressionStream("deflate");
  const writer = inflater.writable.getWriter();
  Promise.all([writer.write(bytes), writer.close()]).catch(() => {}); // The reader hears of damage too.
  return new Response(inflater.readable);
}

/** @param {string} packed */
export const unpack = async (packed) => new Block(new Uint8Array(await inflate(packed).arrayBuffer()));
