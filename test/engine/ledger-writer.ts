import { once } from "node:events";
import { Layout } from "../../src/engine/store/layout";
import { Ledger } from "../../src/engine/store/ledger";

// One of several processes that add decisions to one ledger, and erase every second one again.
const [workspace, name, count] = process.argv.slice(2);
const ledger = new Ledger(new Layout(workspace, "memory"), (text) => text);
console.log("ready");
await once(process.stdin.resume(), "end");
for (let at = 0; at < Number(count); at++) {
  for (const id of [`${name}-${at}`, `${name}-passing`]) ledger.record("retract", { id, path: "memory/a.md", text: id }, { others: [] }, new Date());
  ledger.revise((decision) => (decision.id === `${name}-passing` ? undefined : decision));
}
