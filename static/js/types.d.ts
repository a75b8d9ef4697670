// The shapes that Python hands over. Only the type checker reads this file.

/** Every setting's value (app/page/schema.py). */
type State = Record<string, any>;
type Flags = Set<string>;

/** app/settings/text.py */
interface Spec {
  kind: "switch" | "choice" | "names" | "numbers" | "number" | "text";
  label: string;
  allows: string;
  default: any;
  roles: string[];
  choices: string[];
  words: Record<string, boolean>;
  pattern: string;
  min: number;
  max: number;
  most: number;
  step: number;
  unit?: string;
  verbatim?: boolean;
  only?: any[];
  /** What the page has behind the setting, as it has a deck of cases. */
  fingerprint?: string;
}

/** app/settings/rules.py */
interface Rule {
  kind: string;
  setting: string;
  [field: string]: any;
}

/** app/page/html.py */
interface Config {
  host: "server" | "live" | "panel" | "card" | "file" | "site";
  addresses: Record<string, string>;
  /** In the teacher's lesson file, as she has just saved it. */
  fault?: string;
  specs: Record<string, Spec>;
  defaults: State;
  rules: Rule[];
  derived: [flag: string, conditions: string[]][];
  parts: Record<
    string,
    { keys: string[]; axis: string | null; ahead: string[]; pinned: State; overrides: Record<string, string> }
  >;
  /** By a flag such as `open=replay`, the first part of the section that it brings on show. */
  partOpenedBy: Record<string, string>;
  /** app/render/section.py */
  work: Record<string, { noun: string; world: string[]; entries: string; companions: string[] }>;
}

/** app/render/scene.py */
type Piece = Record<string, any>;
interface Scene {
  x: [number, number];
  y: [number, number];
  layers: Record<string, Piece[]>;
  about: { text: string; when?: string }[];
}

/** app/render/frame.py, with its conditional frames laid over it. */
interface Frame {
  text: Record<string, string>;
  html: Record<string, string>;
  plots: Record<string, Scene>;
  flags: string[];
  data: Record<string, any>;
}
type PackedFrame = Partial<Frame> & { when?: Record<string, PackedFrame> };

/** What a scene is drawn for. `time` is how far its animation has played. */
interface Moment {
  state: State;
  flags: Flags;
  time: number;
}

/** app/page/jobs.py */
interface Result {
  block?: string;
  progress?: number;
  error?: string;
  passing?: boolean;
  /** A site's Python does no slow work ahead. */
  declined?: boolean;
}

interface BlockRequest {
  signal: AbortSignal;
  /** Nobody needs it yet, so a source may decline. */
  isAhead: boolean;
  isRetry: boolean;
  /** For how many seconds the screen has been out of date. */
  waited: number;
  onProgress(share: number): void;
}

/** Gives a packed block, or nothing if it declines. It throws if the block cannot be had. */
type BlockSource = (key: string, request: BlockRequest) => Promise<string | undefined>;

type PythonFiles = Record<string, { address: string; size: number }>;

/** app/export/site.py */
interface SiteContents {
  /** The address of each ready-made block, by its key. */
  blocks: Record<string, string>;
  worker: string;
  python: PythonFiles;
}

/** Any number of messages with `progress` come first. An empty message says that Python has started. */
interface WorkerNews {
  progress?: number;
  result?: Result;
  failure?: string;
  passing?: boolean;
  isMissing?: boolean;
  /** The browser would not run the worker's script. */
  isRefused?: boolean;
}

type Widget = import("./view/widget.js").Widget;
type Part = import("./view/part.js").Part;
type Plot = import("./view/plot.js").Plot;

declare const Bokeh: any;
interface Window {
  nudgelab: Widget;
  Bokeh?: unknown;
}
