export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A model that is not held to a schema thinks aloud first, or wraps its object in a fence and a sentence. */
export function jsonInReply(reply: string): unknown {
  const answer = reply.split("</think>").at(-1) ?? "";
  return parseJson(reply) ?? parseJson(answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1));
}
