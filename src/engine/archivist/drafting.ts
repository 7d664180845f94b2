import type { Recorded } from "../capture/recorded";
import type { Source } from "../core/recall-api";
import type { ChatModel } from "../models/chat/chat-model";
import type { Analysis } from "./analyse";
import type { Point } from "./point";
import { draftRecord, type Cited } from "./prose/draft";
import type { RecordShelf } from "./record-shelf";

/** Lets the chat model reword each finished record once, newest first. Whatever it does not deliver keeps its rule-based form. */
export async function draftRecords(shelf: RecordShelf, paths: string[], chat: ChatModel, signal?: AbortSignal): Promise<void> {
  for (const path of paths.toReversed()) {
    const shelved = shelf.shelved.get(path);
    if (!shelved || shelved.drafted || !shelf.has(path)) continue;
    const { events, passages, time } = shelf.read(path);
    const material = [
      ...events.filter((event) => event.type !== "message" || !event.recalled).map((event) => ({ text: describe(event), source: event.source, time: event.time })),
      ...passages.map(({ headings, text, source }) => ({ text: [headings.at(-1), text].filter(Boolean).join(": "), source, time })),
    ];
    const draft = await draftRecord(chat, material.map(({ text }) => text), signal);
    if (draft === "unavailable") return;
    if (draft === "rejected") {
      shelf.update(path, { drafted: true });
      continue;
    }
    const { analysis } = shelved;
    const point = (cited: Cited): Point => pointOf(cited, material, analysis);
    // The rules' points are exact quotes, so they stay wherever the model had nothing to say about their lines.
    const improved = (kind: "findings" | "uncertainties" | "actions"): Point[] => {
      const drafted = draft[kind].map(point);
      const reworded = ({ sources: [source] }: Point): boolean => drafted.some(({ sources }) => sources.includes(source) || sources.some((each) => each.startLine === source.startLine));
      return [...drafted, ...analysis[kind].filter((each) => each.lasting || !reworded(each))].sort((one, other) => one.sources[0].startLine - other.sources[0].startLine);
    };
    const line = (key: "wanted" | "done" | "ended"): Point | undefined => (draft[key] ? point(draft[key]) : analysis[key]);
    const lists = { findings: improved("findings"), uncertainties: improved("uncertainties"), actions: improved("actions") };
    shelf.update(path, { drafted: true, analysis: { ...analysis, wanted: line("wanted"), done: line("done"), ended: line("ended"), ...lists } });
  }
}

function pointOf({ text, cites }: Cited, material: { source: Source; time: number }[], { agent, session }: Analysis): Point {
  return { text, sources: cites.map((at) => material[at].source), time: Math.max(...cites.map((at) => material[at].time)), agent, session };
}

function describe(event: Recorded): string {
  switch (event.type) {
    case "exec":
      return `Command ${event.verdict === "unknown" ? "ran" : event.verdict}: ${event.command}\n${event.output}`;
    case "file":
      return `File ${event.change}: ${event.path}\n${event.diff}`;
    case "bulk":
      return `Many files changed: ${event.count}`;
    case "tool":
      return `Tool ${event.failed ? "failed" : "called"}: ${event.tool} ${event.input}\n${event.output}`;
    case "message":
      return `${event.role === "user" ? "User" : "Assistant"} message: ${event.text}`;
  }
}
