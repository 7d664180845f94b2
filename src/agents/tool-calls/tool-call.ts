import type { Fields } from "../fields";

/** One finished call of an agent's tool, from a hook or a transcript. */
export interface ToolCall {
  /** The host's own id for the call. A hook and a transcript give the same one. */
  id?: string;
  name: string;
  /** An object, JSON for one, or a bare patch. */
  input: unknown;
  /** What the model was told. */
  output: string;
  /** The host's structured result, if it has one. */
  result: Fields;
  /** The host says that the call failed. */
  failed: boolean;
  /** The host reports a command that exits with anything but 0 as a failed call. */
  failsOnExit?: boolean;
  interrupted?: boolean;
  /** Absolute. Relative paths in the input count from here. */
  cwd?: string;
  durationMs?: number;
}
