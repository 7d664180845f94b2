const STEPS: Record<"horizontal" | "vertical", Record<string, number | undefined>> = {
  horizontal: { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity },
  vertical: { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity },
};

/** With a modifier, a key is the editor's. */
export function isPlainKey({ altKey, ctrlKey, metaKey, shiftKey, isComposing }: KeyboardEvent): boolean {
  return !(altKey || ctrlKey || metaKey || shiftKey || isComposing);
}

/** Where an arrow, Home or End leads among `length` things. Such a key is then used up. */
export function indexAfterKey(event: KeyboardEvent, index: number, length: number, axis: keyof typeof STEPS): number | undefined {
  const step = STEPS[axis][event.key];
  if (step === undefined || !isPlainKey(event)) return undefined;
  event.preventDefault();
  return Math.min(length - 1, Math.max(0, index + step));
}

/** The first control of the tab on show. */
export function focusStart(): void {
  const start = document.querySelector<HTMLElement>("#content :is(input, select)");
  start?.focus();
  if (start instanceof HTMLInputElement) start.select();
}

let lastFocused: HTMLElement | undefined;

export function forgetFocus(): void {
  lastFocused = undefined;
}

/** Coming back from a prompt or another editor, the focus is given to the page and to nothing in it. */
export function keepFocusAcrossVisits(): void {
  document.addEventListener("focusin", ({ target }) => {
    // A row's actions are hidden once it has lost the focus.
    lastFocused = (target as HTMLElement).closest<HTMLElement>("[data-row]") ?? (target as HTMLElement);
  });
  window.addEventListener("focus", () => {
    if (document.activeElement !== document.body) return;
    if (lastFocused?.isConnected) lastFocused.focus({ preventScroll: true });
    else focusStart();
  });
}

export function allRows(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>("[data-row]")];
}

/** What keys do on a row, by their names in lower case. */
export type RowKeys = Record<string, ((event: KeyboardEvent) => void) | undefined>;

/** A key on a control or a row inside it is not the row's. Nor is a held one, which would act on row after row as the focus moves on. */
export function onRowKeys(keys: RowKeys): (event: KeyboardEvent) => void {
  return (event) => {
    const run = keys[event.key.toLowerCase()];
    if (!run || event.target !== event.currentTarget || !isPlainKey(event)) return;
    event.preventDefault();
    if (!event.repeat || event.key.startsWith("Arrow")) run(event);
  };
}

export function foldingKeys(unfolded: boolean, setUnfolded: (unfolded: boolean) => void): RowKeys {
  const toggle = (): void => setUnfolded(!unfolded);
  return { " ": toggle, enter: toggle, arrowright: () => setUnfolded(true), arrowleft: () => setUnfolded(false) };
}
