import { openMemory } from "../../src/engine/memory";

// One of several processes that add notes to one workspace at once.
const [workspace, name, count, watch] = process.argv.slice(2);
const memory = await openMemory({ workspace, runtimeDir: ".", watch: watch === "true", settings: { flags: { embeddingModel: "none" } } });
for (let at = 0; at < Number(count); at++) {
  await memory.remember({ text: `zebra ${name} ${at}` });
  if (at % 25 === 0) await memory.index();
}
await memory.close();
