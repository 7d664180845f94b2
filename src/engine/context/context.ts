import type { Context, ContextRequest } from "../../api/archive";
import { HANDOVER_ID, type Handover, type HandoverRequest } from "../../api/delivery";
import type { Entry } from "../../api/entry";
import { tagged } from "../../api/labels";
import { assertCount } from "../../api/limits";
import { asksToPickUp } from "../../api/picking-up";
import { degradedBy } from "../../api/search-text";
import type { Anchors } from "../anchors/anchors";
import type { HistoryServices } from "../digest/history";
import { handoverOf, handoverRoom, type HandoverServices } from "../handover/handover";
import { hasFilters, isolated, passes, type Filter } from "../index/filters";
import { citationsOf } from "../records/citations";
import { find, queryOf, type SearchServices } from "../search/search";
import type { SearchOutcome } from "../search/hits";
import { isReplaced } from "../status/resolve-decisions";
import type { Withdrawn } from "../status/withdrawn";
import { packagesOf } from "../store/packages";
import { copyAmong, standingPersonalNotes, type PersonalNote } from "../store/personal-notes";
import { tokensIn } from "../text/count-tokens";
import { tokenize } from "../text/tokenizer";
import { compose, type Material } from "./compose";
import { ContextBuilder } from "./context-builder";
import { latestSummary, namedDigests } from "./digests";
import { among, entriesInIndex, entriesOnDisk, type EntrySource } from "./entry-source";
import { givableTest, saysSomething } from "./givable";
import { Lessons, type Teachings } from "./lessons";
import { bareWordsOf } from "./note-line";
import { pinnedOn, pinnedPaths } from "./pinned";
import { originalIn, playbookOf } from "./playbook";
import { companionsOf, relevantIn, type Wanted } from "./relevant";
import { labelled } from "./render";
import { readRules } from "./rules";

const CANDIDATES = 120;
/** How many of the best hits bring their companions. */
const LEADERS = 3;
/** A named agent's digest competes for room as a hit that is this relevant. */
const NAMED_RELEVANCE = 0.6;

type ContextServices = SearchServices & HandoverServices & HistoryServices & { anchors: Anchors };

export async function buildContext(request: ContextRequest, services: ContextServices): Promise<Context> {
  const { settings, layout } = services;
  const { maxTokens = settings["context.maxTokens"], assumeCurrent, withQuotes } = request;
  assertCount("budget", maxTokens);
  const query = queryOf({ ...request.filters, query: request.query, now: request.now }, { limit: CANDIDATES, now: services.now() });
  const { rules, warnings } = readRules(layout);
  const [agent, session] = [request.agent?.trim() || undefined, request.session?.trim() || undefined];
  const filter: Filter = {
    ...isolated(query.filter, session, services),
    except: agent && session ? { agent, session } : undefined,
  };
  const acceptsPath = rules.searchIn && among(rules.searchIn, layout);

  const findings = await find({ ...query, filter: { ...filter, acceptsPath }, keepRepeats: true }, services, { assumeCurrent });
  // Far less can be told when the index cannot answer.
  const index = findings.mode === "markdown" ? undefined : services;
  const { source, isGivable, withdrawn, teachings } = index ? await readingOfIndex(index) : readingOfMarkdown(services, findings);
  const isAllowed = (entry: Entry): boolean => passes(entry, filter) && isGivable(entry);
  const isOwnWork = ownWorkTest(filter, source);
  const isUsable = (entry: Entry): boolean => isAllowed(entry) && !isOwnWork(entry);

  const isAllStopWords = tokenize(query.text).every(({ kind }) => kind === "stop");
  // "What was I working on last week" asks for more than the last session, and so does a filter.
  const pickUp = findings.sessions || hasFilters(query.filter) ? undefined : isAllStopWords ? "all" : asksToPickUp(query.text);
  const hasNoSubject = pickUp === "all";
  const hits = hasNoSubject
    ? []
    : relevantIn({ ...findings, found: findings.found.filter(({ session }) => !session) }, isUsable).slice(0, rules.topK);
  const leaders = hits.slice(0, LEADERS).map(({ entry }) => entry);
  const companions = await companionsOf(leaders, source, index);
  const wanted = hits.flatMap((hit, rank): Wanted[] => {
    const others = (companions.at(rank) ?? []).filter(({ id, path }) => id !== hit.entry.id && (acceptsPath?.(path) ?? true));
    return [hit, ...others.filter(isUsable).map((entry) => ({ ...hit, entry }))];
  });
  const named = rules.crossReference && !hasNoSubject && !findings.sessions ? namedDigests(query.text, source) : [];
  // Each digest's first statements come before any digest's last.
  wanted.push(
    ...named.flatMap((entries) => entries.filter(isUsable).map((entry, at) => ({ entry, relevance: NAMED_RELEVANCE * 0.99 ** at }))),
  );

  const pinned = pinnedOn(source, pinnedPaths(source, rules, layout, session), isAllowed);
  const handover = pickUp && handoverWithin(maxTokens, { agent, session }, services, withdrawn);
  const wantsSummary = !handover?.text && !findings.period?.alone && (wanted.length > 0 || pickUp !== undefined);
  const taught = teachings?.playbook.filter(({ entry }) => isAllowed(entry) && (acceptsPath?.(entry.path) ?? true)) ?? [];
  const playbook = new Lessons({ ...teachings, playbook: taught }, services, services.consent.hasAgreed());
  const { lessons, others } = hasNoSubject ? { lessons: playbook.all, others: [] } : playbook.among(wanted);
  pinned.insights = pinned.insights.map((entries) => playbook.inFindings(entries, [...playbook.rules, ...lessons]));
  pinned.lines = playbook.scoped;
  const scores = new Map(findings.found.map(({ item, score }) => [item.entry.id, score]));

  const personal = services.projectOnly
    ? []
    : standingPersonalNotes(services.redactPersonal).filter(({ entry }) => passes(entry, query.filter));

  const offered = [...pinned.chosen, ...pinned.notes, ...wanted.map(({ entry }) => entry)];
  const draft = new ContextBuilder(maxTokens, findings.terms, await index?.entryStatus.doubtsAbout(offered));
  const isHandedOver = handover?.source !== undefined && draft.leadWith(handover.text);
  const summary = wantsSummary ? latestSummary(source, isUsable) : [];
  const material = { rules: playbook.rules, lessons, pinned, wanted: others, summary, period: findings, scores };
  compose(draft, withPersonal(material, personal, services), settings);
  const { text, tokens, tokensByLayer, quotes } = draft.finish();
  const sources = quotes.map((quote): Context["sources"][number] => {
    const { id, layer, path, startLine, endLine } = quote.entry;
    return { id, layer, path, startLine, endLine, ...(withQuotes && { section: quote.section, text: labelled(quote) }) };
  });
  if (isHandedOver && handover.source)
    sources.unshift({ id: HANDOVER_ID, layer: "raw", ...handover.source, ...(withQuotes && { text: handover.text }) });
  return {
    text,
    tokens,
    maxTokens,
    tokensByLayer,
    sources,
    mode: findings.mode,
    ...(degradedBy(findings) && { reason: findings.reason }),
    ...(wanted.length === 0 && findings.profileNote && { profileNote: findings.profileNote }),
    ...(warnings.length > 0 && { warnings }),
  };
}

/** Where entries come from, and which of them may be given. */
interface Reading {
  source: EntrySource;
  isGivable: (entry: Entry) => boolean;
  withdrawn?: Withdrawn;
  teachings?: Teachings;
}

async function readingOfIndex(services: ContextServices): Promise<Reading> {
  const { layout, catalog, entryStatus, anchors } = services;
  const [source, withdrawn, playbook] = [entriesInIndex(catalog, entryStatus), entryStatus.withdrawn(), await playbookOf(services)];
  const [holds, originalOf, { pins }] = [givableTest(entryStatus, withdrawn, source), originalIn(playbook, catalog), entryStatus.current()];
  const [inspection, packages] = [anchors.inspect(), new Map<string, string[] | undefined>()];
  for (const { entry } of playbook)
    if (catalog.records.get(entry.path)?.lesson) packages.set(entry.id, packagesOf(layout, await inspection.filesOf(entry)));
  const teachings = { playbook, packages, originalOf };
  // A copy goes by its lesson, unless a person has pinned it.
  return { source, withdrawn, teachings, isGivable: (entry) => holds(entry) && (pins.has(entry.id) || originalOf(entry) !== "withheld") };
}

function readingOfMarkdown(services: ContextServices, { successors }: SearchOutcome): Reading {
  const source = entriesOnDisk(services.markdownNotes());
  return { source, isGivable: (entry) => !isReplaced(entry, successors) && saysSomething(entry) };
}

/** Personal notes lead the rules. A copy takes its original's score, so that it gets room where that was the answer. A pinned original stays, since its copy may not fit. */
function withPersonal(material: Material, personal: PersonalNote[], { catalog }: ContextServices): Material {
  if (personal.length === 0) return material;
  const { rules, lessons, wanted } = material;
  const copyOf = (entry: Entry): Entry | undefined => copyAmong(personal, bareWordsOf(entry, catalog.records.get(entry.path)))?.entry;
  const uncopied = <Item extends { entry: Entry }>(items: Item[]): Item[] => items.filter(({ entry }) => !copyOf(entry));
  const scores = new Map(material.scores);
  for (const { entry } of [...rules, ...lessons, ...wanted]) {
    const [copy, score] = [copyOf(entry), scores.get(entry.id)];
    if (copy && score) scores.set(copy.id, score);
  }
  return {
    ...material,
    rules: [...personal.map(({ entry }) => ({ entry, line: tagged(["personal"], entry.text) })), ...uncopied(rules)],
    lessons: uncopied(lessons),
    wanted: uncopied(wanted),
    scores,
  };
}

/** As a hook gives it, unless that would take over half of the budget. */
function handoverWithin(maxTokens: number, reader: HandoverRequest, services: HandoverServices, withdrawn?: Withdrawn): Handover {
  const within = (room = handoverRoom()): Handover => handoverOf({ ...reader, room, isAsked: true }, services, withdrawn);
  const whole = within();
  const share = maxTokens / 2 / tokensIn(whole.text);
  return share >= 1 ? whole : within({ unit: "characters", most: Math.floor(whole.text.length * share) });
}

/** A digest by agent or topic has no session of its own, but its links show whose work it retells. */
function ownWorkTest({ except }: Filter, source: EntrySource): (entry: Entry) => boolean {
  const known = new Map<string, boolean>();
  const isOwn = (path: string): boolean => {
    if (!known.has(path))
      known.set(
        path,
        source.entriesOf(path).some((entry) => !passes(entry, { except })),
      );
    return known.get(path) as boolean;
  };
  return (entry) => {
    const cited = except && entry.sourceType === "summary" ? citationsOf(entry) : [];
    return cited.length > 0 && cited.every(({ path }) => isOwn(path));
  };
}
