const PIECE = /[A-Z]?[a-z]{1,5}|[A-Z]{1,2}|\s{2,8}|[^ ]/g;

/** The model's tokenizer is unknown, so this errs high: each digit, sign and non-Latin character counts as a token. */
export function mostChatTokensIn(text: string): number {
  return text.match(PIECE)?.length ?? 0;
}
