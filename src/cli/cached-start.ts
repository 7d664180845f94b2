import { join } from "node:path";
import { runFromCodeCache } from "../engine/core/code-cache";
import { userConfigDir } from "../engine/core/user-paths";
import { forkModelProcessAhead } from "../engine/core/fork-model-process";

/** Set by the build, which makes one starter for each bundle. */
declare const BUNDLE: string;

// A search waits longest for its model.
if (BUNDLE === "search" && !/--model[ =]none\b/i.test(process.argv.join(" "))) forkModelProcessAhead(__dirname);

// Compiling would be most of a look-up's time.
runFromCodeCache(join(__dirname, `${BUNDLE}-main.cjs`), join(userConfigDir(), `${BUNDLE}.v8`), require);
