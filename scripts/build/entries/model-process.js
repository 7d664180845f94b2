import("./chunks/model-process.js");
