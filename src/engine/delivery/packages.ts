import { posix } from "node:path";
import type { MomentRequest, PreparedNote } from "../../api/delivery";
import { once } from "../../platform/once";
import { everyPart, spelling } from "../shell/command-key";
import type { Layout } from "../store/layout";
import { isAtOrUnder } from "../store/listed-files";
import { packageOf } from "../store/packages";

type Scope = (note: Pick<PreparedNote, "packages">) => boolean;
type CommandPart = ReturnType<typeof everyPart>[number];

/** Which notes a moment may need: those of the packages that its command works in, or else its reader. */
export function scopeOf({ cwd = ".", command }: Pick<MomentRequest, "cwd" | "command">, layout: Layout): Scope {
  const folder = layout.normalised(cwd) || ".";
  const parts = command === undefined ? [] : everyPart(command, folder);
  return scopeIn(parts.length > 0 ? parts.flatMap(placesOf) : [folder], layout);
}

export function scopeOfPart(part: CommandPart, layout: Layout): Scope {
  return scopeIn(placesOf(part), layout);
}

/** Where it runs, and whatever it names. */
function placesOf({ folder, invocation }: CommandPart): string[] {
  const operands = spelling(invocation).slice(1);
  return [folder, ...operands.map((word) => posix.join(folder, word.replace(/^--?[\w-]+=/, "")))];
}

/** Work at the root may need any note. */
function scopeIn(places: string[], layout: Layout): Scope {
  const here = once(() => places.map((place) => packageOf(layout, layout.normalised(place))).filter(Boolean));
  return ({ packages }) =>
    !packages || here().length === 0 || packages.some((each) => here().some((own) => isAtOrUnder(own, each) || isAtOrUnder(each, own)));
}
