import { agentProblemsIn, type AgentProblem } from "../../agents/agent-problems";
import { userLauncher } from "../../agents/hook/command-line";
import { HOSTS } from "../../agents/hosts/all";
import { describeSpending } from "../../api/labels";
import { formatBytes } from "../../api/limits";
import { describeCounts, describeForms, describeReach, STILL_FOUND, type ProfileHoldings } from "../../api/profiles";
import type { Status } from "../../api/status";
import { count } from "../../platform/strings";
import type { CommandRun, Program } from "../command-run";
import { learningHint } from "./lessons";
import { colors, describeMode, printable } from "../output";
import { formatRecording } from "./recording";

export function addStatus(program: Program, session: CommandRun): void {
  program
    .command("status")
    .description("show how search works here, sizes, and any trouble")
    .action(async () => {
      const memory = await session.open({ tellsOfVanished: true });
      const status = await memory.status();
      const hint = session.json || status.layers.raw.files === 0 ? undefined : await learningHint(memory);
      session.print({ ...status, agentTrouble: agentProblemsIn(status.workspace, status.capture.state) }, (report) =>
        formatStatus(report, hint),
      );
    });
}

function formatStatus(status: Status & { agentTrouble: AgentProblem[] }, hint?: string): string {
  const { workspace, folder, started, files, entries, forgotten, model, profile, storage, capture, chat, warnings } = status;
  const everywhere = HOSTS.filter((host) => userLauncher(host) !== undefined).map(({ title }) => title);
  const commits = status.layers.commit.entries;
  const held = [
    (files > 0 || commits === 0) && `${(entries - commits).toLocaleString("en")} in ${count(files, "file")}`,
    commits > 0 && count(commits, "commit"),
    forgotten > 0 && `${forgotten} forgotten`,
  ];
  const rows = [
    ["Workspace", workspace],
    ["Memory", `${folder}/${started ? "" : " is not started. `memory init` starts it."}`],
    ["Entries", held.filter(Boolean).join(", and ")],
    ...(status.forgottenIds.length > 0 ? [["Forgotten", status.forgottenIds.join(", ")]] : []),
    ...(status.personalNotes ? [["Personal", `${count(status.personalNotes, "note")}, for all your projects`]] : []),
    ["Search", describeMode(status)],
    [
      "Model",
      model
        ? `${model.name}, ${model.downloaded ? (model.pending > 0 ? `${count(model.pending, "entry", "entries")} still to embed` : "up to date") : "not downloaded"}`
        : "none",
    ],
    ...(status.reranker ? [["Reranker", `${status.reranker.name}, ${status.reranker.state}`]] : []),
    ["Recording", formatRecording(capture)],
    ...(everywhere.length > 0 ? [["Agents", `${everywhere.join(", ")}: connected for all your projects`]] : []),
    ...status.agentTrouble.map(({ message }) => ["Warning", message]),
    ...(chat ? [["Chat model", `${chat.model || chat.provider}: ${describeSpending(chat)}. ${chat.problem ?? ""}`]] : []),
    ...(hint ? [["Lessons", hint]] : []),
    ["Profile", profile],
    ...(status.holdings ? holdingsRows(status.holdings, entries) : []),
    [
      "Size",
      `notes ${formatBytes(storage.notesBytes)}, index ${formatBytes(storage.indexBytes)}, vectors ${formatBytes(storage.vectorBytes)}`,
    ],
    ...Object.entries(status.timings).map(([stage, { count: runs, mean, min, max }], at) => [
      at === 0 ? "Timings" : "",
      `${stage.padEnd(15)}mean ${mean.toFixed(2)} ms, from ${min.toFixed(2)} to ${max.toFixed(2)}, over ${count(runs, "run")}`,
    ]),
    ...warnings.map(({ path, message }) => ["Warning", `${path}: ${message}`]),
  ];
  return rows.map(([label, value]) => (label === "Warning" ? colors.yellow : colors.dim)(label.padEnd(11)) + printable(value)).join("\n");
}

function holdingsRows(holdings: ProfileHoldings, total: number): string[][] {
  const { structure, pending, steps } = holdings;
  const lines = [
    `Searches ${describeReach(holdings, total)}. ${holdings.entries + pending < total ? STILL_FOUND : ""}`.trim(),
    `${structure}: ${describeCounts(holdings)}`,
    ...(pending > 0 ? [`${count(pending, "entry", "entries")} still to take in. Run \`memory index\`.`] : []),
    ...steps.flatMap(({ step, forms }) => (forms ? `${step}: ${describeForms(forms)}` : [])),
  ];
  return lines.map((line) => ["", line]);
}
