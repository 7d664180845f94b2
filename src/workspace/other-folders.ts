import { posix } from "node:path";
import { STORAGE_FOLDER } from "./memory-folder";

// The folders that do not hold the project's own work, by name, from the surest to the least sure.

/** A tool fills them, and nobody edits there. */
export const TOOL_FOLDERS = [".git", "node_modules", posix.dirname(STORAGE_FOLDER), "__pycache__", ".venv"];
/** Others' code, which a project may commit and patch. */
export const DEPENDENCIES = /^(bower_components|site-packages|venv|Pods|_?vendor(ed)?|(third|3rd)[-_]?party)$/i;
export const OUTPUT_FOLDERS = ["dist", "_build", "_site"];
/** Among code, these hold output too. Among docs, they are subjects. */
export const OUTPUT_AMONG_CODE = ["build", "out", "target"];
/** Among code, others' code and samples. */
export const BORROWED_AMONG_CODE = /^(deps|externals?|(__)?fixtures(__)?|testdata)$/i;
