import { join } from "node:path";
import { runFromCodeCache } from "../../engine/core/code-cache";
import { userConfigDir } from "../../engine/core/user-paths";
import { underStartingFlags } from "./v8-flags";

// Compiling is a third of a hook's time.
runFromCodeCache(join(__dirname, "hook-main.cjs"), join(userConfigDir(), "hook.v8"), require, underStartingFlags);
