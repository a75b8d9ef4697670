// The shapes that app/export/site.py hands over. Only the type checker reads this file.

type PythonFiles = Record<string, { address: string; size: number }>;

interface SiteContents {
  bokeh: string;
  /** The address of each ready-made block, by its key. */
  blocks: Record<string, string>;
  worker: string;
  python: PythonFiles;
}

/** A message from worker.js. A `result` with no block and no error means that the job was given up. */
interface WorkerNews {
  loaded?: number;
  ready?: boolean;
  failure?: string;
  progress?: number;
  result?: { block?: string; error?: string };
}
