/** Where a piece of work has got to. An operator sees it in the Temporal UI, and a failure is put at `block`. */
export interface Progress {
  block?: number;
  cursor?: number;
  head?: number;
  lagBlocks?: number;
}

/** What ingest needs of whoever runs it. */
export interface Run {
  signal: AbortSignal;
  /** Of a backfill: the calls made so far, and those left in its budget. */
  tab?: { readonly calls: number; readonly left: number };
  report(progress: Progress): void;
}
