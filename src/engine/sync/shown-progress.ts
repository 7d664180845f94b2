import type { Notice } from "../../api/memory";
import { isReading, type Progress } from "../../api/status";

/** The one piece of work that is on show. The models work on while changed files are read, and show again afterwards. */
export class ShownProgress {
  current?: Progress;
  private ofModels?: Progress;

  constructor(private readonly notify: (notice: Notice) => void) {}

  readonly report = (progress: Progress): void => {
    // The first vectors change the mode.
    const isFirstStep = this.current?.phase === "embedding" && this.current.done === 0 && progress.done > 0;
    this.current = progress;
    if (!isReading(progress)) this.ofModels = progress;
    this.notify({ type: "progress", progress });
    if (isFirstStep) this.notify({ type: "changed" });
  };

  readingEnded(): void {
    if (isReading(this.current)) this.current = this.ofModels;
  }

  /** A download can fail before it has shown any progress. */
  modelsEnded(hasFailed: boolean): void {
    if (!this.current && !hasFailed) return;
    this.current = this.ofModels = undefined;
    this.notify({ type: "changed" });
  }
}
