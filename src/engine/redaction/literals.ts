interface State {
  next: Map<number, State>;
  /** The state for the longest proper suffix of what has been read. */
  fallback?: State;
  /** The length of the longest literal that ends here, or 0. */
  matched: number;
}

export type Search = (text: string, report: (start: number, end: number) => void) => void;

/** An Aho-Corasick search: one pass over the text however many literals there are. Matches that overlap are joined. */
export function searchForLiterals(literals: string[]): Search {
  const root = buildStates(literals);
  return (text, report) => {
    if (root.next.size === 0) return;
    const starts: number[] = [];
    const ends: number[] = [];
    let state = root;
    for (let at = 0; at < text.length; at++) {
      state = step(state, text.charCodeAt(at));
      if (state.matched === 0) continue;
      let start = at + 1 - state.matched;
      while (ends.length > 0 && ends[ends.length - 1] > start) {
        start = Math.min(start, starts.pop() as number);
        ends.pop();
      }
      starts.push(start);
      ends.push(at + 1);
    }
    starts.forEach((start, index) => report(start, ends[index]));
  };
}

function step(state: State, code: number): State {
  for (;;) {
    const next = state.next.get(code);
    if (next || !state.fallback) return next ?? state;
    state = state.fallback;
  }
}

function buildStates(literals: string[]): State {
  const root: State = { next: new Map(), matched: 0 };
  for (const literal of literals) {
    let state = root;
    for (let at = 0; at < literal.length; at++) {
      const next = state.next.get(literal.charCodeAt(at)) ?? { next: new Map<number, State>(), matched: 0 };
      state.next.set(literal.charCodeAt(at), next);
      state = next;
    }
    state.matched = literal.length;
  }
  const queue = [root];
  for (const state of queue) {
    for (const [code, next] of state.next) {
      next.fallback = state.fallback ? step(state.fallback, code) : root;
      next.matched ||= next.fallback.matched;
      queue.push(next);
    }
  }
  return root;
}
