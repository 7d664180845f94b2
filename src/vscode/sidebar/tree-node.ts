import type { Entry } from "../../engine/core/entry";
import type { RemoteMemory } from "../host/engine-host";
import type { RootState } from "../roots/root-state";

export interface BrowsableRoot extends RootState {
  memory: RemoteMemory;
}

export interface TreeNode<Root> {
  root: Root;
  /** Unique within its root, and stable, so that what is unfolded stays so through a refresh. */
  key: string;
  label: string;
  description?: string;
  tooltip?: string;
  icon: string;
  expanded?: boolean;
  children?: () => TreeNode<Root>[] | Promise<TreeNode<Root>[]>;
  opens?: { path: string; line?: number };
  command?: "memory.start" | "memory.showStatus" | "memory.showLog" | "memory.resumeRecording";
  /** A setting to open. */
  setting?: string;
  entry?: Entry;
}
