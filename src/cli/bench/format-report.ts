import { describeSpending } from "../../api/labels";
import { formatBytes } from "../../api/limits";
import { describeForms } from "../../api/profiles";
import { table } from "../output";
import { MEASURES } from "./figures";
import type { ProfileReport, BenchReport, Summary } from "./report";

export function formatReport({ profiles, chat }: BenchReport): string {
  const rows = (cells: (summary: Summary) => string[], more: (profile: ProfileReport) => string[] = () => []): string[][] =>
    profiles.flatMap((profile) => [
      [profile.name, ...cells(profile), ...more(profile)],
      ...Object.entries(profiles.length === 1 ? profile.groups : {}).map(([group, summary]) => [`  ${group}`, ...cells(summary)]),
    ]);
  const retrieval = table([
    ["", "questions", ...MEASURES.map((measure) => measure.replace("context_", "")), "build", "search", "size", "mode"],
    ...rows(scoreCells, (profile) => [...costCells(profile), profile.mode]),
  ]);
  if (!chat) return retrieval;
  const answers = table([
    ["", "answered", "unanswered", "answer F1", "abstained", "prompt tokens", "completion tokens", "first token"],
    ...rows(answerCells),
  ]);
  const forms = profiles.flatMap(({ name, forms: all }) => Object.entries(all).map(([step, each]) => [name, step, describeForms(each)]));
  const spent = `Chat model: ${describeSpending(chat)}.`;
  return [retrieval, answers, ...(forms.length > 0 ? [table(forms)] : []), spent].join("\n\n");
}

/** Build time, search time and size. */
export function costCells({ build_ms: build, search_ms: search, memory_summary: sizes }: ProfileReport): string[] {
  return [`${(build / 1000).toFixed(2)} s`, `${search.toFixed(1)} ms`, formatBytes(Math.round(sizes.total_bytes.final))];
}

function scoreCells(summary: Summary): string[] {
  return [String(summary.questions), ...MEASURES.map((measure) => summary[measure].toFixed(measure === "context_tokens" ? 0 : 3))];
}

function answerCells({ answers }: Summary): string[] {
  if (!answers) return ["0", "0", "-", "-", "-", "-", "-"];
  const shown = (value: number | null, digits: number, unit = ""): string => (value === null ? "-" : value.toFixed(digits) + unit);
  const tokens = [answers.prompt_tokens, answers.completion_tokens].map((mean) => (answers.estimated > 0 ? "~" : "") + shown(mean, 0));
  const { answered, unanswered, f1, abstained, first_token_ms: firstToken } = answers;
  return [String(answered), String(unanswered), shown(f1, 3), shown(abstained, 3), ...tokens, shown(firstToken, 0, " ms")];
}
