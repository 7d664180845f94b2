import { TWIN_REPORT_MS, type RecordedEvent } from "../records/event-kinds";
import { isResetInPlace } from "../records/events/git";
import type { GitAction } from "../shell/git-command";

/** `from` is empty where that branch has no known name. */
export interface Branching {
  from: string;
  to: string;
}

/** Follows which branch, commit and stash the files are from, by git's events and by the commands that were recorded. */
export class Checkouts {
  private branch = "";
  private previous = "";
  private reported?: string;
  /** The latest event is the first on its branch. */
  private isNews = false;
  /** By branch, the move that gave it its files. */
  private readonly identities = new Map([["", 0]]);
  private readonly stashes: number[] = [];
  private moves = 0;
  /** One move may be recorded twice: as a command, and as git's own event. */
  private latest?: { kind: string; isCommand: boolean; time: number };

  /** Equal for two moments between which only edits changed the files. */
  get current(): string {
    return `${this.identities.get(this.branch)} ${this.stashes.at(-1) ?? 0}`;
  }

  /** Whether that `current` had changes in a stash, which has been popped since. */
  wasUnstashed(checkout: string): boolean {
    return ![0, ...this.stashes].includes(Number(checkout.split(" ")[1]));
  }

  see(event: RecordedEvent): void {
    this.isNews = event.branch !== undefined && event.branch !== this.reported;
    if (this.isNews) {
      // Until now the branch had no name, which is no move.
      if (this.reported === undefined && this.branch === "" && event.type !== "git") this.handOver("", event.branch as string);
      this.switchTo((this.reported = event.branch as string));
    }
    if (event.type !== "git" || event.operation === "commit") return;
    const { operation, time } = event;
    if (operation === "switch") {
      if (!this.isEcho("switch", false, time) && !this.isNews) this.switchTo(event.branch ?? `unnamed ${++this.moves}`);
    } else if (isResetInPlace(event)) {
      // Its command may look like a move, as `git reset --hard origin/main` does.
      this.isEcho("rewrite", false, time);
    } else this.move(operation === "stash" || operation === "unstash" ? operation : "rewrite", false, time);
  }

  /** Gives the branch that it made, if any. */
  run(action: GitAction, time: number): Branching | undefined {
    if (action.does === "branch" || action.does === "switch") {
      // The command's own event, or git's just before it, may have told of the new branch already.
      const isKnown = this.isEcho("switch", true, time) || this.isNews;
      const from = this.branch === action.to ? this.previous : this.branch;
      if (action.does === "branch") this.handOver(from, action.to);
      if (action.to !== "-" || !isKnown) this.switchTo(action.to === "-" ? this.previous : action.to);
      if (action.does === "branch") return { from, to: action.to };
    } else if (action.does === "stash" || action.does === "unstash" || action.does === "rewrite") this.move(action.does, true, time);
    else if (action.does === "discard") this.latest = undefined;
    return undefined;
  }

  /** A new branch goes on with the files of the one that it left, which will lack what is committed from now on. */
  private handOver(parent: string, branch: string): void {
    const identity = this.identities.get(parent);
    this.identities.delete(parent);
    if (identity !== undefined) this.identities.set(branch, identity);
  }

  private switchTo(branch: string): void {
    if (!this.identities.has(branch)) this.identities.set(branch, ++this.moves);
    if (branch !== this.branch) [this.previous, this.branch] = [this.branch, branch];
  }

  private move(kind: "stash" | "unstash" | "rewrite", isCommand: boolean, time: number): void {
    if (this.isEcho(kind, isCommand, time)) return;
    if (kind === "stash") this.stashes.push(++this.moves);
    else if (kind === "rewrite" || this.stashes.pop() === undefined) this.identities.set(this.branch, ++this.moves);
  }

  private isEcho(kind: string, isCommand: boolean, time: number): boolean {
    const isEcho = this.latest?.kind === kind && this.latest.isCommand !== isCommand && time - this.latest.time <= TWIN_REPORT_MS;
    this.latest = isEcho ? undefined : { kind, isCommand, time };
    return isEcho;
  }
}
