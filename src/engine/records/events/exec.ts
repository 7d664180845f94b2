import type { Verdict } from "../../../api/entry";
import { headOfError } from "../../../api/fix-wording";
import { codeSpan, fenced } from "../../../platform/markdown";
import { errorLineOf } from "../../shell/error-lines";
import { TIMES } from "../../shell/error-terms";
import { codeBlock, headingFor, type EventKind } from "./event-kind";

type Exec = { type: "exec"; command: string; cwd: string; exitCode?: number; verdict: Verdict; output: string; durationMs?: number };

export const exec: EventKind<Exec, "verdict"> = {
  inputs: { exec: { "command!": "text", cwd: "text", exitCode: "number", failed: "boolean", output: "text", durationMs: "number" } },
  role: "action",
  isStep: true,
  headings: { "Command passed": { verdict: "passed" }, "Command failed": { verdict: "failed" }, "Command ran": { verdict: "unknown" } },
  texts: ["command", "output"],
  write(event) {
    const { durationMs: ms, cwd } = event;
    const took = ms === undefined ? "" : `, ${ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`}`;
    const line = `Exit ${event.exitCode ?? "unknown"}${took}${cwd === "." ? "" : `, in ${codeSpan(cwd)}`}`;
    return [headingFor(exec.headings, event), fenced(event.command, "sh"), line, codeBlock(event.output, "text")];
  },
  read({ line, spans, code: { sh, text = "" } }) {
    if (sh === undefined) return undefined;
    const exitCode = /^Exit (-?\d+)/.exec(line)?.[1];
    const [, took, unit] = /^Exit \S+, ([\d.]+) (m?s)\b/.exec(line) ?? [];
    return {
      command: sh.trimEnd(),
      cwd: spans[0] ?? ".",
      exitCode: exitCode === undefined ? undefined : Number(exitCode),
      output: text,
      ...(took && { durationMs: Number(took) * (unit === "s" ? 1000 : 1) }),
    };
  },
  timeline({ command, verdict, output }) {
    const error = verdict === "failed" ? headOfError(errorLineOf(output)) : "";
    const text = `${codeSpan(command, 120)} ${verdict === "unknown" ? "ran" : verdict}${error && `: ${error}`}`;
    return { kind: verdict === "failed" ? "failure" : "command", text, mentions: [command, output] };
  },
};

/** A written command without the times that differ between two equal runs. In the command itself, a time is a fact. */
export function withoutTimes(written: string): string {
  return written.replace(/^Exit \w+[^]*/m, (outcome) => outcome.replace(TIMES, ""));
}
