// The shapes that app/export/site.py hands over. Only the type checker reads this file.

type PythonFiles = Record<string, { address: string; size: number }>;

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
