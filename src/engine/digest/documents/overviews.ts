import { byInsight, INSIGHT_KINDS, INSIGHTS, OPEN_KINDS } from "../../../api/insights";
import { timedLine } from "../../../api/labels";
import { distinct } from "../../../platform/grouping";
import { localDay } from "../../../platform/local-time";
import { shortList } from "../../../platform/strings";
import { PLACES } from "../../../workspace/memory-folder";
import { agentsOf, authorOf, groupKeyOf, wordedByModel, type Group, type Point } from "../../analysis/point";
import { topicsOf } from "../../language/claims/topics";
import type { Knowledge } from "../knowledge";
import { Document, type DocumentContext } from "./document";
import { addRelations, type Relations } from "./relations";
import { addFixes } from "./session-digest";
import type { DigestedSession } from "./sessions";
import { fileNameFor } from "./wording";

/** An overview holds the latest of each kind. The rest stays in the sessions' own digests. */
const MOST = { findings: 30, others: 10, sessions: 200, tasks: 500, tasksInALine: 4 };
const LEAST_SESSIONS = 3;

export function agentDigest(agent: string, knowledge: Knowledge, relations: Relations, context: DocumentContext): Document {
  const own = (groups: Group[], most: number): Group[] =>
    groups
      .map((group) => group.filter((point) => point.agent === agent && authorOf(point) === agent))
      .filter((group) => group.length > 0)
      .slice(0, most);
  const groups = byInsight((kind) => own(knowledge[kind], kind === "findings" ? MOST.findings : MOST.others));
  const fixes = knowledge.fixes.filter((known) => known.agent === agent);
  const document = new Document(`${PLACES.agent_digest}${fileNameFor(agent)}.md`, `What ${agent} found`, context, {
    agent,
    confidence: relations.confidenceOf(groups.findings.flat(), fixes.length),
  });
  addGroups(document, INSIGHTS.findings.section, groups.findings);
  addFixes(document, fixes.slice(0, MOST.others));
  for (const kind of OPEN_KINDS) addGroups(document, INSIGHTS[kind].section, groups[kind]);
  const firsts = INSIGHT_KINDS.flatMap((kind) => groups[kind].map(([first]) => first));
  addRelations(document, relations, firsts);
  return document;
}

export function topicDigests(
  knowledge: Knowledge,
  sessions: DigestedSession[],
  relations: Relations,
  context: DocumentContext,
): Document[] {
  const { findings, uncertainties, fixes } = knowledge;
  const lasting = fixes.filter(({ mayRecur }) => mayRecur);
  const tasks = distinct(
    latest(sessions, MOST.tasks, (session) => session.tasks),
    ({ title }) => title,
  ).reverse();
  const texts = [...[...findings, ...uncertainties].map(([{ text }]) => text), ...tasks.map(({ title }) => title)];
  // Oldest first, since a topic is named by its first mention.
  return topicsOf(texts.toReversed()).flatMap(({ name, members }) => {
    const places = new Set(members.map((at) => texts.length - 1 - at));
    const among = <Item>(items: Item[], offset: number): Item[] => items.filter((_, at) => places.has(at + offset));
    const [own, doubts] = [among(findings, 0).slice(0, MOST.findings), among(uncertainties, findings.length).slice(0, MOST.others)];
    const work = among(tasks, findings.length + uncertainties.length);
    // Requests share many everyday words. It takes a name or a phrase, in several sessions, to make a subject of them.
    const isWorkedOn =
      name.length > 3 && !/^\p{Lu}?\p{Ll}+$/u.test(name) && new Set(work.map(({ session }) => session)).size >= LEAST_SESSIONS;
    if (own.length + doubts.length < 2 && !isWorkedOn) return [];
    const document = new Document(`${PLACES.topic_digest}${fileNameFor(name.toLowerCase())}.md`, name, context, {
      topic: name,
      confidence: relations.confidenceOf(own.flat()),
    });
    addGroups(document, INSIGHTS.findings.section, own);
    addFixes(document, lasting.filter(({ fix }) => fix.error.toLowerCase().includes(name.toLowerCase())).slice(0, MOST.others));
    addGroups(document, INSIGHTS.uncertainties.section, doubts);
    addGroups(
      document,
      "Tasks",
      work.slice(0, MOST.others).map((task) => [task]),
    );
    return document;
  });
}

export function consensusDigest({ findings }: Knowledge, relations: Relations, context: DocumentContext): Document {
  const shared = findings.filter((group) => new Set(group.map(authorOf)).size > 1).slice(0, MOST.findings);
  const fields = { topic: "consensus", confidence: relations.confidenceOf(shared.flat()) };
  const document = new Document(PLACES.consensus, "What several agents found independently", context, fields);
  for (const group of shared) document.bullet(group[0].text, byAgent(group), { key: groupKeyOf(group) });
  return document;
}

export function timelineDigest(sessions: DigestedSession[], context: DocumentContext): Document {
  const document = new Document(PLACES.timeline, "Timeline", context, { topic: "timeline" });
  let day = "";
  for (const { id, start, agents, summary, tasks } of latest(sessions, MOST.sessions, (session) =>
    session.summary ? [session] : [],
  ).reverse()) {
    const told = wordedByModel(tasks);
    const lines =
      told.length > 0
        ? told.slice(0, MOST.tasksInALine).map((task) => ({ text: task.text, evidence: [task] }))
        : [summary?.wanted, summary?.done].flatMap((line) => line ?? []);
    if (lines.length === 0) continue;
    if (day !== localDay(new Date(start))) document.section((day = localDay(new Date(start))));
    const text = lines.map((line) => line.text.replace(/(?<![.!?。！？…])$/, ".")).join(" ");
    document.bullet(
      timedLine(new Date(start), `${shortList(agents)}: ${text}`),
      lines.map(({ evidence }) => evidence[0]),
      { key: id },
    );
  }
  return document;
}

/** The last so many of what the sessions give, oldest first, with no look at the sessions before those. */
function latest<Item>(sessions: DigestedSession[], most: number, itemsOf: (session: DigestedSession) => Item[]): Item[] {
  const items: Item[] = [];
  for (let at = sessions.length - 1; at >= 0 && items.length < most; at--) items.unshift(...itemsOf(sessions[at]));
  return items.slice(-most);
}

function byAgent(group: Group): (Point & { label: string })[] {
  return agentsOf(group).map((agent) => ({ ...(group.find((point) => point.agent === agent) as Point), label: agent }));
}

function addGroups(document: Document, heading: string, groups: Group[]): void {
  document.section(heading);
  for (const group of groups) document.bullet(group[0].text, group, { key: groupKeyOf(group) });
}
