import { formatBytes } from "../../engine/core/limits";
import { table } from "../output";
import { MEASURES, type Scores } from "./figures";
import type { ProfileReport, Report } from "./run-bench";

export function formatReport({ profiles }: Report): string {
  const cells = (scores: Scores & { questions: number }): string[] => [
    String(scores.questions),
    ...MEASURES.map((measure) => scores[measure].toFixed(measure === "context_tokens" ? 0 : 3)),
  ];
  return table([
    ["", "questions", ...MEASURES.map((measure) => measure.replace("_", " ")), "ms a search", "size", "mode"],
    ...profiles.flatMap((profile) => [
      [
        profile.name,
        ...cells(profile),
        searchMs(profile).toFixed(1),
        formatBytes(Math.round(profile.memory_summary.total_bytes.final)),
        profile.mode,
      ],
      ...Object.entries(profile.groups).map(([group, scores]) => [`  ${group}`, ...cells(scores)]),
    ]),
  ]);
}

function searchMs({ timing_summary: { stages } }: ProfileReport): number {
  return Object.entries(stages).reduce((sum, [stage, { mean }]) => sum + (stage.endsWith("retrieval") ? mean : 0), 0);
}
