/** Best first. The AVX2 build's weights are the ones that every processor computes without overflow. */
export const QUANTISED_ONNX = [
  "onnx/model_quantized.onnx",
  "model_quantized.onnx",
  "onnx/model_quint8_avx2.onnx",
  "onnx/model_int8.onnx",
  "onnx/model_uint8.onnx",
];
export const SAFETENSORS = "model.safetensors";
export const PLAIN_ONNX = ["onnx/model.onnx", "model.onnx"];

export const CONFIG_FILES = {
  model: "config.json",
  tokenizer: "tokenizer_config.json",
  modules: "modules.json",
  pooling: "1_Pooling/config.json",
  window: "sentence_bert_config.json",
  prompts: "config_sentence_transformers.json",
} as const;
export const TOKENIZER = "tokenizer.json";

/** The only names ever read from a repository or folder, so a listing cannot steer where we write. */
export const SOURCE_FILES = [...Object.values(CONFIG_FILES), TOKENIZER, ...QUANTISED_ONNX, SAFETENSORS, ...PLAIN_ONNX];
