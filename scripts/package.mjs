import { parseArgs } from "node:util";
import { packageVsix } from "./build/vsix.mjs";

try {
  const { values } = parseArgs({ options: { target: { type: "string" } } });
  console.log(`\nInstall it with: code --install-extension "${await packageVsix(values)}"`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
