import { openChat, question } from "./open-chat";

// One of several processes that ask under one daily cap at once.
const [root, baseUrl, limit] = process.argv.slice(2);
const chat = openChat(root, { "llm.baseUrl": baseUrl, "llm.dailyTokenLimit": Number(limit) }, { now: () => new Date(2026, 1, 11, 12) });
for (let at = 0; at < 10; at++) await chat.ask(question());
