// eslint-disable-next-line @typescript-eslint/no-require-imports -- this is the way round Node's loader of ES modules, which is slow to start
if (typeof require === "function") require("./model-main.cjs");
else import("./model-main.cjs");
