// The package adds and removes a dozen signal handlers around each write. A hook turns a signal into an exit by itself.
function onExit(cleanUp) {
  process.on("exit", cleanUp);
  return () => process.off("exit", cleanUp);
}

module.exports = Object.assign(onExit, { onExit });
