import type * as Onnx from "onnxruntime-node";
import type { Tokenizer } from "@huggingface/tokenizers";
import { inputsOf, openSession, type Runtime } from "./open-session";
import type { ModelProcessApi } from "./protocol";

/** Far under the model's window, since time grows with every token. */
const MOST_TOKENS = { query: 64, pair: 192 };
/** No token is longer, so the rest of a text need not be tokenised. */
const CHARACTERS_A_TOKEN = 20;

export async function openCrossEncoder(
  runtime: Runtime,
  path: string,
  tokenizer: Tokenizer,
  threads: number,
): Promise<ModelProcessApi["score"]> {
  const session = await openSession(runtime, path, threads);
  const [opening, separator] = tokenizer.encode("").ids;
  const idsOf = (text: string, most: number): number[] =>
    tokenizer.encode(text.slice(0, most * CHARACTERS_A_TOKEN), { add_special_tokens: false }).ids.slice(0, most);
  const row = (values: number[]): Onnx.Tensor => new runtime.Tensor("int64", BigInt64Array.from(values, BigInt), [1, values.length]);

  return async (query, passages) => {
    const asked = [opening, ...idsOf(query, MOST_TOKENS.query), separator];
    const scores: number[] = [];
    // One at a time: in a batch, quantisation would let each passage move the others' scores.
    for (const passage of passages) {
      const ids = [...asked, ...idsOf(passage, MOST_TOKENS.pair - asked.length - 1), separator];
      const inputs = [ids, ids.map(() => 1), ids.map((_, at) => Number(at >= asked.length))];
      const outputs = await session.run(inputsOf(session, inputs.map(row)));
      const { data } = outputs[session.outputNames[0]];
      if (data.length !== 1 || !Number.isFinite(data[0])) throw new Error("its first output is not one score");
      scores.push(data[0] as number);
    }
    return scores;
  };
}
