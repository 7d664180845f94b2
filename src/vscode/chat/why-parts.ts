import type { Why } from "../../api/why";
import { OTHER_WORK, placeText, remarksOf, startsOtherWork, wordingOfWhy } from "../../api/why-text";
import { withoutTicks } from "../../platform/markdown";
import { oneLine } from "../../platform/strings";
import type { MemoryRoot } from "../roots/memory-root";
import { escapeMarkdown } from "../text/plain-text";
import { readable } from "../text/statement-text";
import { asText, placeAt, type ReplyPart } from "./reply-parts";

export function whyParts(root: MemoryRoot, why: Why): ReplyPart[] {
  const items = why.items.flatMap((item, at): ReplyPart[] => {
    const { title, facts, details, isNested } = wordingOfWhy(item);
    const text = escapeMarkdown(oneLine("cautions" in item ? readable(title) : title));
    return [
      ...(startsOtherWork(why.items, at) ? [`\n\n**${OTHER_WORK}**`] : []),
      `\n\n${isNested ? `↳ ${text}` : `**${text}**`}${facts && ` *${escapeMarkdown(facts)}*`} `,
      ...("path" in item ? [placeAt(root, item.path, item.startLine)] : []),
      ...details.map(asText),
    ];
  });
  const remarks = remarksOf(why).map((remark) => `\n\n*${escapeMarkdown(withoutTicks(remark))}*`);
  return [`Behind ${escapeMarkdown(placeText(why))}:`, ...items, ...remarks];
}
