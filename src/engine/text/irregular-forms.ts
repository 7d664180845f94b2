import { stem } from "./tokenizer";

/** Forms that are more often another word, such as "left" and "bit", are not listed. */
const FAMILIES = `become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught, choose chose chosen,
  come came, draw drew drawn, drive drove driven, eat ate eaten, fall fell fallen, feel felt, fight fought, find found, fly flew flown,
  forget forgot forgotten, freeze froze frozen, get got gotten, give gave given, go went gone, grow grew grown, hang hung, hear heard,
  hide hid hidden, hold held, keep kept, know knew known, lose lost, make made, mean meant, meet met, overwrite overwrote overwritten,
  pay paid, rebuild rebuilt, rewrite rewrote rewritten, ride rode ridden, run ran, say said, see saw seen, sell sold, send sent,
  show shown, sing sang sung, sleep slept, speak spoke spoken, spend spent, steal stole stolen, stick stuck, swim swam, take took taken,
  teach taught, tell told, think thought, throw threw thrown, understand understood, wake woke woken, wear wore worn, win won,
  write wrote written, child children, index indices, man men, person people, woman women`;

let families: Map<string, string[]> | undefined;

/** A stemmed word, then its forms that no stemmer finds. A question asks what did "break", and the record says that it "broke". */
export function formsOf(term: string): string[] {
  families ??= new Map(
    FAMILIES.split(/,\s+/).flatMap((family) => {
      const forms = family.split(" ").map(stem);
      return forms.map((form): [string, string[]] => [form, forms]);
    }),
  );
  return [...new Set([term, ...(families.get(term) ?? [])])];
}
