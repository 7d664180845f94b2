// For proper-lockfile. A hook has nothing else to do meanwhile, so it need not start Node's threads, nor patch `fs` against running out of handles.
// eslint-disable-next-line @typescript-eslint/no-require-imports -- this file is CommonJS
const fs = require("node:fs");

function atOnce(name) {
  return (...args) => {
    const done = args.pop();
    let result;
    try {
      result = fs[`${name}Sync`](...args);
    } catch (error) {
      return done(error);
    }
    done(null, result);
  };
}

module.exports = { rmdirSync: fs.rmdirSync, ...Object.fromEntries(["mkdir", "realpath", "rmdir", "stat", "utimes"].map((name) => [name, atOnce(name)])) };
