import { count, oneLine } from "../../platform/strings";
import { costCells } from "./format-report";
import type { ProfileReport, BenchReport } from "./report";

const [WIDTH, MARGIN, TOP, ROW] = [840, 24, 104, 26];
const BAR = { left: 170, width: 300, height: 16 };
const COLUMNS = [
  { title: "Context tokens", right: 584 },
  { title: "Build", right: 658 },
  { title: "Search", right: 740 },
  { title: "Size", right: WIDTH - MARGIN },
];
const TICKS = [0, 0.25, 0.5, 0.75, 1];
const LONGEST_NAME = { narrow: 18, wide: 11 };
const WIDE_LETTER = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

/** It paints its own background, because an image follows the system's colours and the page around it may not. */
const STYLE = `
svg { font: 13px -apple-system, "Segoe UI", "Noto Sans", Helvetica, Arial, sans-serif; font-variant-numeric: tabular-nums }
text { fill: #1f2328 } .quiet { fill: #59636e; font-size: 12px } .title { font-size: 16px; font-weight: 600 } .end { text-anchor: end } .middle { text-anchor: middle }
.card { fill: #fff; stroke: #d1d9e0 } line { stroke: #e4e8ec } .bar { fill: #8c959f } .hybrid { fill: #0969da }
@media (prefers-color-scheme: dark) {
text { fill: #f0f6fc } .quiet { fill: #9198a1 } .card { fill: #0d1117; stroke: #3d444d } line { stroke: #262c36 } .bar { fill: #656c76 } .hybrid { fill: #4493f8 }
}`;

/** recall@10 as bars on a scale from 0 to 1, best first, with each profile's costs beside it. */
export function chartOf({ profiles, workspaces, models, chat }: BenchReport, dataset: string): string {
  const ranked = [...profiles].sort((one, other) => other["recall@10"] - one["recall@10"]);
  const bottom = TOP + ranked.length * ROW;
  const height = bottom + 62;
  const title = `recall@10 by profile on ${oneLine(dataset, 60)}`;
  const about = [
    `${count(ranked[0].questions, "question")} in ${count(workspaces, "workspace")}`,
    models.length > 0
      ? `embedding model: ${oneLine(models.map((model) => model.split(/[\\/]/).at(-1)).join(", "), 40)}`
      : "no embedding model",
    chat ? `chat model: ${oneLine(chat.model ?? chat.provider, 30)}` : "no chat model",
  ];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    `<title>${escaped(title)}</title>`,
    `<desc>${escaped(ranked.map((profile) => `${profile.name} ${profile["recall@10"].toFixed(3)}`).join(", "))}</desc>`,
    `<style>${STYLE}</style>`,
    `<rect class="card" x="0.5" y="0.5" width="${WIDTH - 1}" height="${height - 1}" rx="6"/>`,
    text(MARGIN, 36, title, "title"),
    text(MARGIN, 57, about.join(" · "), "quiet"),
    text(BAR.left, TOP - 12, "recall@10", "quiet"),
    ...COLUMNS.map(({ title: heading, right }) => text(right, TOP - 12, heading, "quiet end")),
    ...TICKS.map((tick) => {
      const x = BAR.left + tick * BAR.width;
      return `<line x1="${x}" x2="${x}" y1="${TOP - 4}" y2="${bottom}"/>${text(x, bottom + 16, String(tick), "quiet middle")}`;
    }),
    ...ranked.map((profile, at) => row(profile, TOP + at * ROW)),
    legend(height - 18),
    "</svg>\n",
  ].join("\n");
}

function row(profile: ProfileReport, top: number): string {
  const [recall, baseline] = [profile["recall@10"], top + BAR.height + 1];
  const width = Math.round(recall * BAR.width);
  const cells = [Math.round(profile.context_tokens).toLocaleString("en"), ...costCells(profile)];
  return [
    text(BAR.left - 10, baseline, oneLine(profile.name, WIDE_LETTER.test(profile.name) ? LONGEST_NAME.wide : LONGEST_NAME.narrow), "end"),
    swatch(BAR.left, top + 4, width, BAR.height, profile.mode !== "keyword"),
    text(BAR.left + width + 6, baseline, recall.toFixed(3)),
    ...cells.map((cell, at) => text(COLUMNS[at].right, baseline, cell, "end")),
  ].join("");
}

function legend(y: number): string {
  return [
    swatch(MARGIN, y - 9, 10, 10, true) + text(MARGIN + 15, y, "Embeds the query", "quiet"),
    swatch(BAR.left, y - 9, 10, 10, false) + text(BAR.left + 15, y, "Does not", "quiet"),
    text(WIDTH - MARGIN, y, "Tokens and search are means for a question; build and size, for a workspace", "quiet end"),
  ].join("");
}

function swatch(x: number, y: number, width: number, height: number, isHybrid: boolean): string {
  return `<rect class="${isHybrid ? "hybrid" : "bar"}" x="${x}" y="${y}" width="${width}" height="${height}" rx="2"/>`;
}

function text(x: number, y: number, content: string, classes?: string): string {
  return `<text x="${x}" y="${y}"${classes ? ` class="${classes}"` : ""}>${escaped(content)}</text>`;
}

/** XML has no way to write a control character or half of a surrogate pair. */
function escaped(content: string): string {
  return content.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd").replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
