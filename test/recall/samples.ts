export const RECORD = "memory/raw/user/20260211_140509_main.md";
export const FINDING = "The gateway drops idle sockets after 350 seconds";

export const frontMatter = (fields: Record<string, string>): string => `---\n${Object.entries(fields).map(([key, value]) => `${key}: ${value}\n`).join("")}---\n`;
export const event = (label: string, ...blocks: string[]): string => `\n## ${label} · 2026-02-11 14:05:09 +01:00\n\n${blocks.join("\n\n")}\n`;
export const fence = (language: string, text: string): string => `\`\`\`${language}\n${text}\n\`\`\``;
export const cite = (up: string, lines = ""): string => `([2026-02-11 14:05](${up}/raw/user/20260211_140509_main.md${lines}))`;
export const bullets = (count: number, text: (at: number) => string): string => Array.from({ length: count }, (_, at) => `- ${text(at)}\n`).join("");

export const REPAIR =
  frontMatter({ agent: "user", session: "s1" }) +
  event("Command failed", fence("sh", "npm run load"), "Exit 1", fence("text", "Error: pool timeout after 5000ms")) +
  event("File edited", "`src/db.ts`", fence("diff", "-max: 2\n+max: 20")) +
  event("Command passed", fence("sh", "npm run load"), "Exit 0", fence("text", "200 requests ok")) +
  event("Command passed", fence("sh", "npm run lint"), "Exit 0");

/** One finding as record, two digests and insight. The record may hold more. */
export function finding(more = ""): Record<string, string> {
  return {
    [RECORD]: `## Findings\n\n- ${FINDING}\n${more}`,
    "memory/digest/by_agent/user.md": `## Findings\n\n- ${FINDING}. ${cite("../..", "#L3-L3")}\n`,
    "memory/digest/by_topic/sockets.md": `## Findings\n\n- ${FINDING}. ${cite("../..")}\n`,
    "memory/insights/key_findings.md": `# Key findings\n\n- ${FINDING}.\n  - Evidence: user ${cite("..", "#L3-L3")}\n`,
  };
}

export const SESSIONS = {
  "memory/team.md": "zebra from a note",
  "memory/raw/claude/a.md": `${frontMatter({ session: "s1" })}zebra from claude in the first`,
  "memory/raw/codex/a.md": `${frontMatter({ session: "s1" })}zebra from codex in the first`,
  "memory/raw/claude/b.md": `${frontMatter({ session: "s2" })}zebra from claude in the second`,
  "memory/knowledge_base/inbox/a.md": `${frontMatter({ session: "s2" })}zebra from the inbox`,
  "memory/digest/by_topic/a.md": "- zebra from a topic ([source](../../raw/claude/a.md))",
};
