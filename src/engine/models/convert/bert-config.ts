/** The fields of a transformers `config.json` that we read. */
export interface BertConfig {
  model_type?: string;
  hidden_act?: string;
  position_embedding_type?: string;
  max_position_embeddings?: number;
  layer_norm_eps?: number;
  num_attention_heads: number;
  num_hidden_layers: number;
}

/** The architecture's name, when it is not the plain BERT that the converter builds. */
export function foreignArchitecture({
  model_type = "unknown",
  hidden_act = "gelu",
  position_embedding_type = "absolute",
}: Partial<BertConfig>): string | undefined {
  if (model_type !== "bert") return model_type;
  if (hidden_act !== "gelu") return `bert with ${hidden_act}`;
  return position_embedding_type === "absolute" ? undefined : `bert with ${position_embedding_type} positions`;
}
