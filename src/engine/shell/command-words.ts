import { once } from "../../platform/once";
import { programName } from "../../platform/programs";
import { COMMAND_GLOSSARY } from "./command-glossary";
import { everyInvocationOf, type Invocation } from "./invocation";

/** By program, and by program and argument. */
const glossary = once(readGlossary);

/** Arguments after which another program comes. */
const LEADS_TO_A_PROGRAM = /^(?:xargs|-exec|-execdir|-ok)$/;
const MOST_CHARACTERS = 2000;

/** What a command line does, in plain words: `rm -r build` gives "remove delete recursively". */
export function commandWords(line: string): string {
  const found = everyInvocationOf(line.slice(0, MOST_CHARACTERS)).flatMap(glossesOf);
  return [...new Set(found.flatMap((gloss) => (gloss ? gloss.split(" ") : [])))].join(" ");
}

function glossesOf({ prefix, words }: Invocation): (string | undefined)[] {
  const glosses = glossary();
  const found = prefix.map((word) => glosses.get(word));
  let program: string | undefined;
  for (const [at, word] of words.entries()) {
    if (LEADS_TO_A_PROGRAM.test(word)) program = undefined;
    else if (program !== undefined) {
      const whole = glosses.get(`${program} ${word} ${words[at + 1]}`) ?? glosses.get(`${program} ${word.replace(/(?<=.)\/$/, "")}`);
      const letters = !whole && /^-[a-z]{2,5}$/i.test(word) ? [...word.slice(1)] : [];
      found.push(whole, ...letters.map((letter) => glosses.get(`${program} -${letter}`)));
    } else if (/^[\w./]/.test(word) && !/^\d+$/.test(word)) {
      program = programName(word);
      found.push(glosses.get(program));
    }
  }
  return found;
}

function readGlossary(): Map<string, string> {
  const rows = COMMAND_GLOSSARY.trim().split("\n");
  return new Map(
    rows.flatMap((row): [string, string][] => {
      const [own, ...others] = row.split(" | ");
      const [program, ...words] = own.split(" ");
      return [[program, words.join(" ")], ...others.map((each) => `${program} ${each}`.split(": ") as [string, string])];
    }),
  );
}
