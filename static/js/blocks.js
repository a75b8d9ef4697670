// Unpacks a block of frames, as packed by app/frames/frame.py.

function readTrack(bytes, rows, columns, decimals) {
  const count = rows * columns;
  const whole = new Int32Array(count);
  for (let i = 0; i < count; i++) {
    const folded = bytes[i] | (bytes[count + i] << 8) | (bytes[2 * count + i] << 16) | (bytes[3 * count + i] << 24);
    const last = i >= columns ? whole[i - columns] : 0;
    whole[i] = ((folded >>> 1) ^ -(folded & 1)) + 2 * last - (i >= 2 * columns ? whole[i - 2 * columns] : 0);
  }
  const scale = 10 ** decimals;
  return (row) => new Float64Array(whole.subarray(row * columns, (row + 1) * columns)).map((value) => value / scale);
}

class Block {
  #parsed = new Map();

  constructor(bytes) {
    let offset = bytes.indexOf(0);
    const [header, ...lines] = new TextDecoder().decode(bytes.subarray(0, offset++)).split("\n");
    const { frames, tracks } = JSON.parse(header);
    Object.assign(this, { names: frames, lines });
    this.tracks = tracks.map(([rows, columns, decimals]) =>
      readTrack(bytes.subarray(offset, (offset += 4 * rows * columns)), rows, columns, decimals),
    );
  }

  /** Lines are parsed when first used and then kept, so a shared value is the same object in every frame. */
  #line(number) {
    if (!this.#parsed.has(number)) this.#parsed.set(number, this.#resolve(JSON.parse(this.lines[number])));
    return this.#parsed.get(number);
  }

  #resolve(value) {
    if (value === null || typeof value !== "object") return value;
    if ("$shared" in value) return this.#line(this.names.length + value.$shared);
    if ("$track" in value) return this.tracks[value.$track](value.row);
    for (const key of Object.keys(value)) if (typeof value[key] === "object") value[key] = this.#resolve(value[key]);
    return value;
  }

  frame(name) {
    return this.#line(this.names.indexOf(name));
  }
}

export async function unpack(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const inflater = new DecompressionStream("deflate");
  const writer = inflater.writable.getWriter();
  writer.write(bytes);
  writer.close();
  return new Block(new Uint8Array(await new Response(inflater.readable).arrayBuffer()));
}
