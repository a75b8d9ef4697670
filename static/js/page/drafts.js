// The browser keeps a draft of a student's work at every action, since a closed tab takes its link with it.
// A draft is only ever offered: on a shared computer it may be someone else's.
import { asText, isOffered, readValue, readValues, same, withRole } from "../state/values.js";
import { countOf, goesBeyond, inWords, lostEntries } from "../state/work.js";
import { one, write } from "../view/dom.js";
import { showNearby } from "../view/nearby.js";
import { linkTo } from "./address.js";

const STORAGE_KEY = `nudgelab-drafts-1:${location.pathname.replace(/index\.html$/, "")}`;
const MOST_DRAFTS = 100; // for one page

/**
 * One setting's work. Values are as a link holds them. Drafts with one `savedAt` were on the screen together.
 * @typedef {object} Draft
 * @property {string} name
 * @property {string} value
 * @property {Record<string, string>} world
 * @property {Record<string, string>} companions
 * @property {Record<string, string>} place where she was
 * @property {number} savedAt
 */

/** @type {(state: State, names: string[]) => Record<string, string>} */
const asTexts = (state, names) => Object.fromEntries(names.map((name) => [name, asText(state[name])]));

/** @type {(config: Config, name: string, state: State) => Record<string, string>} */
function worldOf(config, name, state) {
  const world = asTexts(state, config.work[name].world);
  for (const { kind, works, setting, into } of config.rules) {
    if (kind === "Keep" && works.includes(name)) world[setting] = asText(state[into] ?? state[setting]);
  }
  for (const companion of config.work[name].companions) world[companion] = config.specs[companion].fingerprint ?? "";
  return world;
}

/** @type {(config: Config, draft: Draft, state: State) => boolean} A later release may add to a world. */
function belongs(config, { name, world }, state) {
  if (!Object.hasOwn(config.work, name)) return false;
  const present = worldOf(config, name, state);
  return Object.entries(world).every(([setting, text]) => present[setting] === text);
}

/** @type {(config: Config, draft: Draft) => any} */
const workIn = ({ specs }, { name, value }) => readValue(specs[name], value) ?? specs[name].default;

/** @returns {Draft[]} The newest comes first. */
function readDrafts() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]");
  } catch {
    return [];
  }
}

/** @type {(drafts: Draft[]) => boolean} Were they kept? */
function writeDrafts(drafts) {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(drafts.slice(0, MOST_DRAFTS)));
    return true;
  } catch {
    return false;
  }
}

/** @type {(config: Config, draft: Draft, state: State) => boolean} Is all of it in this state? */
const isHeld = (config, draft, state) =>
  belongs(config, draft, state) && !lostEntries(config, draft.name, workIn(config, draft), state[draft.name]);

/** @type {(config: Config, state: State, savedAt: number) => Draft[]} All the work that is on the page. */
function draftsOf(config, state, savedAt) {
  const begun = Object.keys(config.work).filter((name) => countOf(config, name, state[name]));
  return begun.map((name) => ({
    name,
    value: asText(state[name]),
    world: worldOf(config, name, state),
    companions: asTexts(state, config.work[name].companions),
    place: asTexts(state, withRole(config, "place")),
    savedAt,
  }));
}

/** @type {(widget: Widget, drafts: Draft[]) => Draft[]} Those of the newest sitting that has more than the page. */
function worthOffering({ config, state, flags }, drafts) {
  const isMissing = (/** @type {Draft} */ draft) =>
    flags.has(`reaches=${draft.name}`) &&
    !state.hide.includes(draft.name) &&
    belongs(config, draft, state) &&
    !isHeld(config, draft, state);
  const missing = drafts.filter(isMissing);
  const newest = missing.find((draft) => goesBeyond(config, draft.name, workIn(config, draft), state[draft.name]));
  return missing.filter(({ savedAt }) => savedAt === newest?.savedAt);
}

/** @type {(widget: Widget, offered: Draft[]) => State} Her work, and the place where she left it. */
function changesToContinue({ config, state, flags }, offered) {
  const place = readValues(config, offered[0].place);
  const isOnThisPage = Object.entries(place).every(
    ([name, value]) => value !== undefined && isOffered(config.specs[name], value),
  );
  // A single card or plot has no way back from another page.
  const mayMove = flags.has("paged") && !state.plot && !place.plot;
  const changes = isOnThisPage && mayMove ? place : {};
  for (const draft of offered) {
    Object.assign(changes, readValues(config, draft.companions), { [draft.name]: workIn(config, draft) });
  }
  return changes;
}

/** @param {Widget} widget */
export function keepDrafts(widget) {
  const { config, root } = widget;
  const [offer, warning] = [one(root, "[data-draft]"), one(root, "[data-no-draft]")];
  /** @type {Draft[]} */
  let offered = [];
  let drafts = readDrafts();
  /** @type {Set<number>} the times of the drafts that she has declined on this visit */
  const declined = new Set();
  // Only her own drafts are ever replaced: the one in the link that she opened, or that she continued, or made here.
  const opened = drafts.find((draft) => isHeld(config, draft, widget.state));
  let own = new Set([opened?.savedAt]);

  function showOffer() {
    offered = worthOffering(
      widget,
      drafts.filter(({ savedAt }) => !declined.has(savedAt)),
    );
    offer.hidden = !offered.length;
    if (!offered.length) return;
    /** @type {[string, number][]} */
    const counts = offered.map((draft) => [draft.name, countOf(config, draft.name, workIn(config, draft))]);
    const when = new Date(offered[0].savedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    write(one(offer, "span"), `This browser kept ${inWords(config, counts)} from ${when}. Is that your work?`);
  }

  widget.addEventListener("change", (event) => {
    const [before, now] = [/** @type {CustomEvent<State>} */ (event).detail, widget.state];
    const hasChanged = Object.keys(config.work).some((name) => !same(before[name], now[name]));
    if (!warning.hidden || hasChanged) one(warning, "a").href = linkTo(config, now);
    if (!hasChanged) return;
    const isReplaced = (/** @type {Draft} */ draft) =>
      own.has(draft.savedAt) &&
      belongs(config, draft, now) &&
      [before, now].some((state) => isHeld(config, draft, state));
    const others = readDrafts().filter((draft) => !isReplaced(draft)); // Another tab or frame may have added some.
    const savedAt = Date.now();
    own.add(savedAt);
    drafts = [...draftsOf(config, now, savedAt), ...others];
    if (!writeDrafts(drafts) && warning.hidden) showNearby(widget, warning);
  });
  widget.addEventListener("render", showOffer);
  one(offer, "[data-continue]").addEventListener("click", () => {
    own = new Set([offered[0].savedAt]); // What this writes over stays as a draft.
    widget.act(changesToContinue(widget, offered));
  });
  one(offer, "[data-not-mine]").addEventListener("click", () => {
    declined.add(offered[0].savedAt);
    showOffer();
  });
  one(offer, "[data-decline]").addEventListener("click", () => {
    for (const { savedAt } of drafts) declined.add(savedAt);
    showOffer();
  });
  showOffer();
}
