import type { CaptureStatus, MemoryEvent, MessageEvent, Observed, SessionEndEvent } from "../../api/events";
import { PERSON_AGENT } from "../../api/names";
import { SerialQueue } from "../../platform/serial-queue";
import type { RemoteMemory } from "../host/engine-host";

export type ToolExecutedEvent = Exclude<MemoryEvent, MessageEvent | SessionEndEvent>;

/** `folder` is the path of the workspace folder. What a handler returns is not waited for. */
export interface Hook {
  onMessageReceived?(event: MessageEvent, folder: string): unknown;
  onToolExecuted?(event: ToolExecutedEvent, folder: string): unknown;
  onSessionEnd?(event: SessionEndEvent, folder: string): unknown;
}

export const HANDLERS = ["onMessageReceived", "onToolExecuted", "onSessionEnd"] as const;

/** Gives each event to every hook. Recording is the built-in one, and the only one that sees text before it is masked. */
export class HookManager {
  private readonly registered = new Set<{ hook: Hook }>();
  private readonly turns = new Map<string, SerialQueue>();
  private readonly open = new Map<string, CaptureStatus["sessions"]>();

  constructor(
    private readonly memoryOf: (folder: string) => Promise<RemoteMemory>,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  register(hook: Hook): { dispose(): void } {
    const registration = { hook };
    if (this.registered.size === 0) this.open.clear();
    this.registered.add(registration);
    return { dispose: () => void this.registered.delete(registration) };
  }

  /** Gives the recording's result. The other hooks are told even if that failed. */
  emit(folder: string, events: MemoryEvent[]): Promise<Observed> {
    return this.inTurn(folder, async (memory) => {
      if (!this.open.has(folder)) await this.tell(folder, memory, []);
      let observed: Observed | undefined;
      try {
        return (observed = await memory.call("observe", events));
      } finally {
        const invalid = new Set(observed?.errors.map(({ index }) => index));
        await this.tell(
          folder,
          memory,
          events.filter((_event, index) => !invalid.has(index)),
        );
      }
    });
  }

  /** Finds sessions that ended without a word here: by idling, or at another front end's request. */
  look(folder: string): void {
    if (this.registered.size > 0) this.inTurn(folder, (memory) => this.tell(folder, memory, [])).catch(this.onFailure);
  }

  /** The user's sessions end with the window. */
  close(): void {
    for (const [folder, sessions] of this.open) {
      for (const { agent, session } of sessions) if (agent === PERSON_AGENT) this.deliver({ type: "session_end", agent, session }, folder);
    }
    this.registered.clear();
  }

  private async tell(folder: string, memory: RemoteMemory, events: MemoryEvent[]): Promise<void> {
    if (this.registered.size === 0) return;
    try {
      const { state, sessions } = (await memory.call("status")).capture;
      const ended = (this.open.get(folder) ?? []).filter(
        (was) => !sessions.some(({ agent, session }) => agent === was.agent && session === was.session),
      );
      this.open.set(folder, state === "on" ? sessions : []);
      if (state !== "on") return;
      // An end is told by what is no longer open, and so only once. That misses a session that began in this very batch.
      const isNews = (event: MemoryEvent, index: number): boolean => event?.type !== "session_end" || (index > 0 && ended.length === 0);
      for (const event of await memory.call("screen", events.filter(isNews))) this.deliver(event, folder);
      for (const { agent, session } of ended) this.deliver({ type: "session_end", agent, session }, folder);
    } catch (error) {
      this.onFailure(error);
    }
  }

  private deliver(event: MemoryEvent, folder: string): void {
    const handler = event.type === "message" ? "onMessageReceived" : event.type === "session_end" ? "onSessionEnd" : "onToolExecuted";
    for (const { hook } of this.registered) {
      // Each has a copy, so that none can change what the next one sees.
      new Promise((resolve) => resolve(hook[handler]?.(structuredClone(event) as never, folder))).catch(this.onFailure);
    }
  }

  private inTurn<Result>(folder: string, step: (memory: RemoteMemory) => Promise<Result>): Promise<Result> {
    const turns = this.turns.get(folder) ?? new SerialQueue();
    this.turns.set(folder, turns);
    return turns.take(async () => step(await this.memoryOf(folder)));
  }
}
