export type Files = Record<string, Buffer>;

const HIDDEN = 64;
const WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "a", "red", "green", "blue", "ask", ...Array.from({ length: 3000 }, (_, i) => `w${i}`)];

export function json(value: unknown): Buffer {
  return Buffer.from(JSON.stringify(value));
}

/** A one-layer BERT repository of about 900 KB with arbitrary weights: it converts and runs, and means nothing. */
export function tinyBert(dtype: keyof typeof ENCODERS = "F32"): Files {
  const special = (text: string): object => ({ id: WORDS.indexOf(text), content: text, special: true });
  return {
    "config.json": json({ model_type: "bert", num_attention_heads: 2, num_hidden_layers: 1, max_position_embeddings: 32 }),
    "tokenizer.json": json({
      added_tokens: WORDS.slice(0, 4).map(special),
      normalizer: null,
      decoder: null,
      pre_tokenizer: { type: "BertPreTokenizer" },
      post_processor: { type: "BertProcessing", cls: ["[CLS]", 2], sep: ["[SEP]", 3] },
      model: { type: "WordPiece", unk_token: "[UNK]", continuing_subword_prefix: "##", vocab: Object.fromEntries(WORDS.map((word, id) => [word, id])) },
    }),
    "model.safetensors": safetensors(dtype),
  };
}

/** Every weight is a signed power of two, which all three types hold exactly. */
const ENCODERS = {
  F32: (sign: number, power: number) => Buffer.from(Float32Array.of((sign ? -1 : 1) * 2 ** power).buffer),
  F16: (sign: number, power: number) => Buffer.from(Uint16Array.of((sign << 15) | ((power + 15) << 10)).buffer),
  BF16: (sign: number, power: number) => Buffer.from(Uint16Array.of((sign << 15) | ((power + 127) << 7)).buffer),
};

function safetensors(dtype: keyof typeof ENCODERS): Buffer {
  const shapes: Record<string, number[]> = {
    "embeddings.word_embeddings.weight": [WORDS.length, HIDDEN],
    "embeddings.position_embeddings.weight": [32, HIDDEN],
    "embeddings.token_type_embeddings.weight": [2, HIDDEN],
  };
  const linear = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense", "intermediate.dense", "output.dense"];
  const inLayer = [...linear, "attention.output.LayerNorm", "output.LayerNorm"].map((name) => `encoder.layer.0.${name}`);
  for (const name of ["embeddings.LayerNorm", ...inLayer]) {
    shapes[`${name}.weight`] = name.endsWith("LayerNorm") ? [HIDDEN] : [HIDDEN, HIDDEN];
    shapes[`${name}.bias`] = [HIDDEN];
  }

  let seed = 1;
  const below = (limit: number): number => (seed = (seed * 48271) % 2147483647) % limit;
  const header: Record<string, object> = {};
  const tensors: Buffer[] = [];
  let offset = 0;
  for (const [name, shape] of Object.entries(shapes)) {
    const largest = name.endsWith("bias") || name.includes("type") ? -8 : 0;
    const data = Buffer.concat(Array.from({ length: shape.reduce((a, b) => a * b) }, () => ENCODERS[dtype](below(2), largest - below(4))));
    header[`bert.${name}`] = { dtype, shape, data_offsets: [offset, (offset += data.length)] };
    tensors.push(data);
  }
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json(header).length)).buffer), json(header), ...tensors]);
}
