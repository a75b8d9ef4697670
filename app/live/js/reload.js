// What a window remembers through a reload.

/**
 * Gives what `current` gave when this window last left the page. The value is in storage only while the page is away,
 * since a duplicated tab gets a copy of the storage.
 * @type {(key: string, current: () => unknown) => any}
 */
export function keepThroughReload(key, current) {
  try {
    const kept = JSON.parse(sessionStorage.getItem(key) ?? "{}");
    addEventListener("pageshow", () => sessionStorage.removeItem(key));
    addEventListener("pagehide", () => sessionStorage.setItem(key, JSON.stringify({ value: current() })));
    return kept.value;
  } catch {
    return undefined; // A browser that blocks cookies blocks storage too.
  }
}
