import { highlightsIn } from "../api/highlights";
import { cautionsOn, dayOf, matchLabel } from "../api/labels";
import { describeFailure, describeForms, type StageTrace } from "../api/profiles";
import { printedDetail } from "../api/merge-hits";
import type { Hit, SearchResult, TextSpan } from "../api/search";
import { describeCorrections } from "../api/search-text";
import { colors, printable } from "./output";

const INDENT = "   ";

export function formatResult(result: SearchResult): string {
  const { hits, advice, overview, explain } = result;
  const spelled = describeCorrections([result]);
  const references = hits.some((hit) => printedDetail(hit) !== "full" || hit.abridged)
    ? colors.dim("`memory get ID` shows an entry in full, with its neighbours.")
    : "";
  const blocks = [
    [spelled && colors.yellow(printable(spelled)), advice ?? overview].filter(Boolean).join("\n"),
    ...hits.map(formatHit),
    references,
    explain ? formatTrace(explain) : "",
  ];
  return blocks.filter(Boolean).join("\n\n");
}

function formatHit(hit: Hit, rank: number): string {
  const detail = printedDetail(hit);
  const place = colors.cyan(printable(`${hit.path}:${detail === "full" ? hit.startLine : hit.matchLine}`));
  const facts = [hit.id, dayOf(hit), hit.recap ? "session" : hit.layer === "note" ? "" : hit.layer, hit.agent ?? hit.author].filter(
    Boolean,
  );
  const marks = [
    matchLabel(hit),
    hit.pinned && "pinned",
    ...cautionsOn(hit).map(printable),
    hit.supersedes && `supersedes ${hit.supersedes}`,
  ]
    .filter(Boolean)
    .join(", ");
  const head = [`${colors.bold(`${rank + 1}.`)} ${place}`, colors.dim(printable(facts.join(" · "))), marks && colors.yellow(`(${marks})`)];
  const { text, abridged = text, snippet, highlights, matchedWords } = hit;
  const shown = detail === "full" ? highlighted(abridged, highlightsIn(abridged, matchedWords)) : highlighted(snippet, highlights);
  const body = detail === "reference" ? [] : shown.split("\n");
  const title = hit.title && hit.title !== hit.text ? [colors.bold(printable(hit.title))] : [];
  return [head.filter(Boolean).join("  "), ...[...title, ...body].map((line) => (INDENT + line).trimEnd())].join("\n");
}

function highlighted(written: string, highlights: TextSpan[]): string {
  const text = printable(written);
  const marked = highlights.map(([start, end], at) => text.slice(highlights[at - 1]?.[1] ?? 0, start) + mark(text.slice(start, end)));
  return marked.join("") + text.slice(highlights.at(-1)?.[1] ?? 0);
}

function mark(text: string): string {
  return colors.bold(colors.yellow(text));
}

function formatTrace(steps: StageTrace[]): string {
  const lines = steps.map(({ stage, step, ms, input, output, forms, error }) => {
    const outcome = error ? colors.red(printable(describeFailure(step, error))) : printable(output);
    return `${stage.padEnd(15)}${step.padEnd(26)}${`${ms.toFixed(2)} ms`.padStart(11)}${forms ? `  ${describeForms(forms)}` : ""}\n${colors.dim(`${INDENT}in:  ${printable(input)}`)}\n${INDENT}out: ${outcome}`;
  });
  return lines.join("\n");
}
