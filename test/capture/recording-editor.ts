import { openMemory } from "../../src/engine/memory";

// Records as the editor's engine does, and then waits to be killed.
const memory = await openMemory({ workspace: process.argv[2], runtimeDir: ".", watch: true, settings: { flags: { embeddingModel: "none" } } });
await memory.setRecording("agree");
await memory.observe(JSON.parse(process.argv[3]));
console.log("recorded");
