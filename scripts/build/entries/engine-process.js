import("./chunks/engine-process.js");
