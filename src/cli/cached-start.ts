import { join } from "node:path";
import { runFromCodeCache } from "../engine/core/code-cache";
import { userConfigDir } from "../engine/core/user-paths";

// Compiling would be most of a look-up's time.
runFromCodeCache(join(__dirname, "cli-main.cjs"), join(userConfigDir(), "look-up.v8"), require);
