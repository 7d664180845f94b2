// Loaded with --require. Hard-kills the process at its DIE_AT_WRITE-th step of changing the disk, which a timer would seldom hit.
// eslint-disable-next-line @typescript-eslint/no-require-imports -- this file is CommonJS
const fs = require("node:fs");

let left = Number(process.env.DIE_AT_WRITE);

function step(lastAct = () => {}) {
  if (--left !== 0) return;
  try {
    lastAct();
  } finally {
    process.kill(process.pid, "SIGKILL");
  }
}

for (const name of ["renameSync", "linkSync", "unlinkSync", "rmSync", "copyFileSync", "utimesSync"]) {
  const change = fs[name];
  fs[name] = (...args) => {
    step();
    return change(...args);
  };
}

// An append is one system call. Any other write may be cut anywhere.
const { writeFileSync } = fs;
fs.writeFileSync = (file, content, options) => {
  step(() => options?.flag === "a" || writeFileSync(file, content.slice(0, content.length >> 1), options));
  writeFileSync(file, content, options);
  step();
};
