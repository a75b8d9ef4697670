// The time and the check at the front of a link that is handed in. app/page/links.py reads them for `mark`.
import { settingName } from "./link.js";

export const STAMP = "handed_in";

/** @type {(text: string) => string} CRC-32, as in zlib. A classroom's plain http has no crypto.subtle. */
function crc32(text) {
  let crc = ~0;
  for (const byte of new TextEncoder().encode(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >>> 1) ^ 0xedb88320 : crc >>> 1;
  }
  return (~crc >>> 0).toString(16).padStart(8, "0");
}

/** @type {(query: string) => Map<string, string>} */
const textsIn = (query) => new Map([...new URLSearchParams(query)].map(([key, text]) => [settingName(key), text]));

/**
 * It covers only the settings that the link names, so no page's defaults and no later setting can change it.
 * @type {(config: Config, query: string, time: string) => string}
 */
function stampFor(config, query, time) {
  const settings = [...textsIn(query)].filter(([name]) => Object.hasOwn(config.specs, name));
  const lines = settings.map(([name, text]) => `${name}=${text}`).sort();
  return `${time}-${crc32([time, ...lines].join("\n"))}`;
}

/** @type {(config: Config, query: string, seconds: number) => string} */
export function stamped(config, query, seconds) {
  const whole = `?${STAMP}=${stampFor(config, query, String(seconds))}${query.replace(/^\?/, "&")}`;
  // Mail takes punctuation at the end of a link for the sentence's.
  return whole.replace(/[.,*_-]$/, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** @type {(config: Config, query: string) => boolean} */
export function isCut(config, query) {
  const stamp = textsIn(query).get(STAMP);
  return stamp !== undefined && stamp !== stampFor(config, query, stamp.split("-")[0]);
}
