import { COMMAND_GLOSSARY } from "./command-glossary";

/** By program, and by program and argument. */
let glosses: Map<string, string> | undefined;

/** After one of these comes a program. */
const LEADS_TO_A_PROGRAM = /^([|;&(`\n]|sudo|xargs|time|do|then|else|if|while|-exec|-execdir|-ok)$/;
const WORD = /'[^'\n]*'|[|;&(`\n]|[^\s|;&()`"']+/g;
const MOST_CHARACTERS = 2000;

/** What a command line does, in plain words: `rm -r build` gives "remove delete recursively". */
export function commandWords(line: string): string {
  glosses ??= readGlossary();
  const words: string[] = line.slice(0, MOST_CHARACTERS).match(WORD) ?? [];
  const found: (string | undefined)[] = [];
  let program: string | undefined;
  for (const [at, word] of words.entries()) {
    if (LEADS_TO_A_PROGRAM.test(word)) program = undefined;
    else if (program !== undefined) {
      const whole = glosses.get(`${program} ${word} ${words[at + 1]}`) ?? glosses.get(`${program} ${word.replace(/(?<=.)\/$/, "")}`);
      const letters = !whole && /^-[a-z]{2,5}$/i.test(word) ? [...word.slice(1)] : [];
      found.push(whole, ...letters.map((letter) => glosses?.get(`${program} -${letter}`)));
    } else if (/^[\w./][\w./-]*$/.test(word) && !/^\d+$/.test(word)) {
      program = word.slice(word.lastIndexOf("/") + 1);
      found.push(glosses.get(program));
    }
  }
  return [...new Set(found.flatMap((gloss) => (gloss ? gloss.split(" ") : [])))].join(" ");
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
