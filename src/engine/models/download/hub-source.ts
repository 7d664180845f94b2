import { join } from "node:path";
import type { Progress } from "../../../api/status";
import { SOURCE_FILES } from "../source-files";
import { fetchFile } from "./fetch-file";
import type { HubClient } from "./hub-client";
import type { ModelSource } from "./read-recipe";

interface HubSourceOptions {
  hub: HubClient;
  revision: string;
  /** Where the files are put. */
  folder: string;
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
}

const REPORT_EVERY_BYTES = 256 * 1024;

export async function openHubSource({ hub, revision, folder, signal, onProgress }: HubSourceOptions): Promise<ModelSource> {
  const commit = await hub.commitOf(revision);
  const listing = (await hub.list(commit)).filter(({ path }) => SOURCE_FILES.includes(path));
  return {
    folder,
    commit,
    files: listing.map(({ path }) => path),
    async fetch(paths) {
      const files = listing.filter(({ path }) => paths.includes(path));
      const total = files.reduce((sum, { size }) => sum + size, 0);
      let finished = 0;
      let reported = -Infinity;
      const onBytes = (bytes: number): void => {
        const done = finished + bytes;
        // The configuration files come first and alone, and a bar that filled for them would only mislead.
        if (total < REPORT_EVERY_BYTES || (done < total && done - reported < REPORT_EVERY_BYTES)) return;
        reported = done;
        onProgress({ phase: "downloading", done, total });
      };
      for (const file of files) {
        await fetchFile({ hub, commit, file, destination: join(folder, file.path), signal, onBytes });
        finished += file.size;
      }
    },
  };
}
