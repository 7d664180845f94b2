import type { Imported, ImportProgress, ImportRequest } from "../../agents/import/imported";
import type { ChatReply, ChatRequest } from "../../api/chat-model";
import type { Memory, MemoryOptions, Notice } from "../../api/memory";
import { causeOf, MemoryError, systemCode, type ErrorCode } from "../../platform/errors";
import type { RequestRelay } from "./relayed-requests";

export type OpenOptions = Omit<MemoryOptions, "onNotice" | "chat">;
export type CloseOptions = Parameters<Memory["close"]>[0];
export type Method = Exclude<keyof Memory, "close">;

/** What the engine process offers. A handle is a number that the caller gives to one opened memory. */
export interface EngineFunctions {
  open(handle: number, options: OpenOptions): Promise<void>;
  call(handle: number, method: Method, args: unknown[]): Promise<unknown>;
  /** `run` is a number that the caller gives to this import. */
  importHistory(handle: number, run: number, request: ImportRequest & { workspace: string }): Promise<Imported>;
  cancelImport(run: number): void;
  close(handle: number, options?: CloseOptions): Promise<void>;
}

export interface EditorFunctions extends RequestRelay {
  notice(handle: number, notice: Notice): void;
  importProgress(run: number, progress: ImportProgress): void;
  ask(request: ChatRequest, seconds: number): Promise<ChatReply>;
  apiKey(): Promise<string | undefined>;
}

interface Packet<Failure> {
  /** birpc's field for a rejection. */
  e?: Failure;
}

interface PlainError {
  message: string;
  code?: ErrorCode;
  advice?: string;
  systemCode?: string;
}

/** birpc options for both ends. IPC drops an error's class, and a download may outlast any timeout. */
export const CHANNEL = {
  timeout: -1,
  serialize(packet: Packet<unknown>): Packet<unknown> {
    const error = packet.e;
    if (!error) return packet;
    const plain: PlainError =
      error instanceof MemoryError
        ? { code: error.code, message: error.problem, advice: error.advice }
        : { message: causeOf(error), systemCode: systemCode(error) };
    return { ...packet, e: plain };
  },
  deserialize(packet: Packet<PlainError>): Packet<unknown> {
    if (!packet.e) return packet;
    const { code, message, advice, systemCode } = packet.e;
    return { ...packet, e: code ? new MemoryError(code, message, { advice }) : Object.assign(new Error(message), { code: systemCode }) };
  },
};
