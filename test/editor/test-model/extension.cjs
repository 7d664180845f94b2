/* eslint-disable @typescript-eslint/no-require-imports -- the editor loads extensions as CommonJS */
const { writeFileSync } = require("node:fs");
const vscode = require("vscode");

const MODEL = { id: "echo", name: "Echo", family: "echo", version: "1", maxInputTokens: 8000, maxOutputTokens: 1000, capabilities: { toolCalling: true } };

/** Saves what it is sent for the test to read, and answers with the first note. */
exports.activate = () =>
  vscode.lm.registerLanguageModelChatProvider("test", {
    provideLanguageModelChatInformation: () => [{ ...MODEL, isUserSelectable: true, isDefault: true }],
    provideTokenCount: async (_model, text) => Math.ceil(JSON.stringify(text).length / 4),
    async provideLanguageModelChatResponse(_model, messages, _options, progress) {
      const texts = messages.map(({ content }) => content.map((part) => part.value).join(""));
      writeFileSync(process.env.TEST_MODEL_REQUEST, JSON.stringify(texts));
      if (texts.at(-1).includes("(overloaded)")) throw new Error("The service is overloaded.");
      const first = JSON.parse(texts[1].split("\n")[0]);
      for (const part of ["The notes say: ", first.text, " [1]"]) progress.report(new vscode.LanguageModelTextPart(part));
    },
  });
