/** A repository or folder, as the installer sees it. */
export interface ModelSource {
  /** Where its files are, once fetched. */
  folder: string;
  /** Those of SOURCE_FILES that it has. */
  files: string[];
  commit?: string;
  fetch(files: string[]): Promise<void>;
}
