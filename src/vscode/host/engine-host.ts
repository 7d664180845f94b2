import { fork, type ChildProcess } from "node:child_process";
import { constants, getPriority, setPriority } from "node:os";
import { join } from "node:path";
import { createBirpc, type BirpcReturn } from "birpc";
import type { Imported, ImportProgress, ImportRequest } from "../../agents/import/imported";
import type { ChatHost } from "../../api/chat-model";
import type { Memory, Notice } from "../../api/memory";
import { CHANNEL, type CloseOptions, type EditorFunctions, type EngineFunctions, type Method, type OpenOptions } from "./protocol";
import { serveRequests } from "./relayed-requests";

const FIRST_RESTART_MS = 500;
const SLOWEST_RESTART_MS = 60_000;

export interface RemoteMemory {
  call<Name extends Method>(method: Name, ...args: Parameters<Memory[Name]>): Promise<Awaited<ReturnType<Memory[Name]>>>;
  importHistory(
    request: ImportRequest,
    onProgress: (progress: ImportProgress) => void,
  ): { finished: Promise<Imported>; cancel: () => void };
  close(options?: CloseOptions): Promise<void>;
}

interface Connection {
  child: ChildProcess;
  engine: BirpcReturn<EngineFunctions, EditorFunctions>;
  opened: Map<number, Promise<void>>;
}

/** Runs every memory of the window in one child process. The first call after a crash starts another and reopens its memory. */
export class EngineHost {
  private readonly listeners = new Map<number, (notice: Notice) => void>();
  private readonly imports = new Map<number, (progress: ImportProgress) => void>();
  private connection?: Connection;
  private lastHandle = 0;
  private restartMs = FIRST_RESTART_MS;
  private restart?: NodeJS.Timeout;

  constructor(
    private readonly runtimeDir: string,
    private readonly log: Pick<Console, "info" | "error">,
    private readonly chat: Required<ChatHost>,
  ) {}

  open(options: Omit<OpenOptions, "runtimeDir">, onNotice: (notice: Notice) => void): RemoteMemory {
    const handle = ++this.lastHandle;
    this.listeners.set(handle, onNotice);
    const connected = async (): Promise<Pick<Connection, "engine">> => {
      if (!this.listeners.has(handle)) throw new Error("This memory has been closed.");
      const { engine, opened } = (this.connection ??= this.start());
      if (!opened.has(handle)) opened.set(handle, engine.open(handle, { ...options, runtimeDir: this.runtimeDir }));
      await opened.get(handle);
      return { engine };
    };
    return {
      call: async (method, ...args) => (await (await connected()).engine.call(handle, method, args)) as never,
      importHistory: (request, onProgress) => {
        const [run, connecting] = [++this.lastHandle, connected()];
        this.imports.set(run, onProgress);
        return {
          finished: connecting
            .then(({ engine }) => engine.importHistory(handle, run, { ...request, workspace: options.workspace }))
            .finally(() => this.imports.delete(run)),
          cancel: () => void connecting.then(({ engine }) => engine.cancelImport(run)).catch(() => {}),
        };
      },
      close: async (closing) => {
        this.listeners.delete(handle);
        if (this.connection?.opened.delete(handle)) await this.connection.engine.close(handle, closing);
      },
    };
  }

  dispose(): void {
    clearTimeout(this.restart);
    this.listeners.clear();
    const child = this.connection?.child;
    this.connection = undefined;
    if (child?.connected) child.disconnect();
  }

  private start(): Connection {
    const child = fork(join(this.runtimeDir, "engine-process.js"), {
      // The extension host's own flags, a debugging port say, are not for this child.
      execArgv: [],
      env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    // When cores are short, typing goes before indexing. The model's process inherits this.
    if (child.pid) setPriority(child.pid, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
    const requests = serveRequests();
    const engine = createBirpc<EngineFunctions, EditorFunctions>(
      {
        ...requests.relay,
        notice: (handle, notice) => this.listeners.get(handle)?.(notice),
        importProgress: (run, progress) => this.imports.get(run)?.(progress),
        ask: (request, seconds) => this.chat.ask(request, seconds),
        apiKey: () => this.chat.apiKey(),
      },
      { ...CHANNEL, post: (packet: object) => child.send(packet), on: (receive) => child.on("message", receive) },
    );
    const startedAt = Date.now();
    const stopped = (cause: string): void => {
      requests.closeAll();
      engine.$close(new Error(`The memory engine stopped (${cause}).`));
      if (this.connection?.child !== child) return;
      this.connection = undefined;
      this.log.error(`The engine stopped (${cause}) and will be restarted.`);
      this.scheduleRestart(Date.now() - startedAt);
    };
    child.stderr?.setEncoding("utf8").on("data", (text: string) => this.log.error(text.trimEnd()));
    child.on("error", (error) => stopped(error.message));
    child.on("exit", (code, signal) => stopped(signal ?? `exit code ${code}`));
    this.log.info(`Started the engine as process ${child.pid}.`);
    return { child, engine, opened: new Map() };
  }

  /** Listeners answer `changed` by asking for status, and that call starts the next process. A crash loop slows down. */
  private scheduleRestart(livedMs: number): void {
    this.restartMs = livedMs > SLOWEST_RESTART_MS ? FIRST_RESTART_MS : Math.min(this.restartMs * 2, SLOWEST_RESTART_MS);
    clearTimeout(this.restart);
    this.restart = setTimeout(() => this.listeners.forEach((listener) => listener({ type: "changed" })), this.restartMs);
  }
}
