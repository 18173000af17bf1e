export interface LocalOptions {
  /** Where downloads and converted models are kept. Default: `WHETSTONE_CACHE`, else `~/.cache/whetstone`. */
  readonly cacheDir?: string;
  /** Default: `WHETSTONE_THREADS`, else the number of cores, at most 8. */
  readonly threads?: number;
  /** `done` and `total` count bytes. `total` is 0 while the size of a download is unknown. */
  readonly onProgress?: (event: {
    model: string;
    step: "download" | "convert";
    file: string;
    done: number;
    total: number;
  }) => void;
}
