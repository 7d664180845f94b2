/* eslint-disable @typescript-eslint/no-require-imports -- the editor loads extensions as CommonJS */
const { readFileSync, writeFileSync } = require("node:fs");
const vscode = require("vscode");

/** Makes the calls that the test has written down, as a chat would, and saves the answers for it to read. */
exports.useTools = async () => {
  const answers = [];
  for (const { name, input, tokenBudget } of JSON.parse(readFileSync(`${process.env.TEST_API_RESULTS}.calls`, "utf8"))) {
    const tokenizationOptions = tokenBudget && { tokenBudget, countTokens: async (text) => Math.ceil(text.length / 2) };
    const answer = vscode.lm.invokeTool(name, { input, tokenizationOptions, toolInvocationToken: undefined });
    answers.push(await answer.then(({ content }) => content[0].value, (error) => `ERROR ${error.message}`));
  }
  writeFileSync(`${process.env.TEST_API_RESULTS}.answers`, JSON.stringify({ answers }));
};
