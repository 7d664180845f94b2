import { setTimeout as sleep } from "node:timers/promises";
import { causeOf, MemoryError, rootCause, systemCode } from "../../../platform/errors";
import { connect, isUntrusted } from "../connect";
import { MODEL_REMEDIES, type ModelTask } from "../recipe";

export interface RemoteFile {
  path: string;
  size: number;
  /** Git's own hash. For a large file it is only that of the pointer. */
  oid: string;
  lfs?: { oid: string };
}

const DEFAULT_ENDPOINT = "https://huggingface.co";
const DEFAULT_STALL_SECONDS = 60;
const COMMIT = /^[0-9a-f]{40}$/;
const TIMEOUTS = new Set(["UND_ERR_HEADERS_TIMEOUT", "UND_ERR_BODY_TIMEOUT", "ESTALLED"]);
/** The Hub answers 401 for a name that does not exist, so as not to reveal private ones. */
const MISSING = [401, 403, 404];
const RATE_LIMITED = 429;
/** Longer than this, a wait would look like a hang. */
const MOST_WAIT_SECONDS = 30;

/** One repository on the Hugging Face Hub or a mirror of it. */
export class HubClient {
  private readonly endpoint = (process.env.HF_ENDPOINT || DEFAULT_ENDPOINT).replace(/\/+$/, "");
  private readonly stallSeconds = Number(process.env.HF_HUB_DOWNLOAD_TIMEOUT) || DEFAULT_STALL_SECONDS;
  private readonly connection = connect(this.stallSeconds * 1000);
  /** Set once the Hub has refused us without it, so that an expired `HF_TOKEN` never costs a public model. */
  private authorization?: { authorization: string };

  constructor(
    readonly repository: string,
    private readonly task: ModelTask,
    private readonly signal: AbortSignal,
  ) {}

  async commitOf(revision: string): Promise<string> {
    if (COMMIT.test(revision)) return revision;
    const answer = await this.getJson(`api/models/${this.repository}/revision/${revision}`);
    const sha = String((answer as { sha?: string } | null)?.sha);
    if (!COMMIT.test(sha)) throw this.notAHub();
    return sha;
  }

  async list(commit: string): Promise<RemoteFile[]> {
    const listing = await this.getJson(`api/models/${this.repository}/tree/${commit}?recursive=true`);
    if (!Array.isArray(listing)) throw this.notAHub();
    return (listing as (Partial<RemoteFile> | null)[]).filter((file): file is RemoteFile => Number.isSafeInteger(file?.size));
  }

  /** The answer's status is 206 when it starts at `offset`, and 200 when the server sends the whole file anyway. */
  open(commit: string, path: string, offset: number): Promise<Response> {
    return this.get(`${this.repository}/resolve/${commit}/${path}`, {
      "accept-encoding": "identity",
      ...(offset > 0 && { range: `bytes=${offset}-` }),
    });
  }

  unreachable(error: unknown): MemoryError {
    const root = rootCause(error);
    const code = systemCode(root);
    const cause = TIMEOUTS.has(code ?? "") ? `nothing arrived for ${this.stallSeconds} s` : causeOf(root) || String(code);
    const remedy = isUntrusted(error)
      ? "point NODE_EXTRA_CA_CERTS at your network's certificate"
      : "check the connection, or set HTTPS_PROXY to a proxy or HF_ENDPOINT to a mirror";
    return this.failure(cause, remedy);
  }

  failure(cause: string, remedy: string): MemoryError {
    // An address may hold a password.
    const mask = (text: string): string => text.replace(/\/\/[^/\s]*@/g, "//");
    return new MemoryError(
      "model",
      mask(`The model ${this.repository} could not be downloaded from ${this.endpoint} (${cause}); ${remedy}.`),
    );
  }

  close(): Promise<void> {
    return this.connection.close();
  }

  private notAHub(): MemoryError {
    return this.failure("the answer is not a model hub's", "check HF_ENDPOINT, and whether the network wants you to sign in");
  }

  private async getJson(path: string): Promise<unknown> {
    return (await this.get(path, {})).json().catch((error: unknown) => {
      throw error instanceof SyntaxError ? this.notAHub() : this.unreachable(error);
    });
  }

  private async get(path: string, headers: Record<string, string>, mayWait = true): Promise<Response> {
    const request = { url: `${this.endpoint}/${path}`, headers: { ...headers, ...this.authorization } };
    const response = await this.connection.fetch(request, this.signal).catch((error: unknown) => {
      throw this.unreachable(error);
    });
    const { ok, status } = response;
    if (ok) return response;
    if (status !== RATE_LIMITED && !MISSING.includes(status)) throw this.failure(`HTTP ${status}`, "try again later");
    const token = process.env.HF_TOKEN?.trim() ?? "";
    // The message about a header that cannot be sent would quote it.
    if (!this.authorization && /^[!-~]+$/.test(token)) {
      this.authorization = { authorization: `Bearer ${token}` };
      return this.get(path, headers, mayWait);
    }
    if (status !== RATE_LIMITED)
      throw this.failure(`HTTP ${status}`, (this.authorization ? "check HF_TOKEN, or " : "") + MODEL_REMEDIES[this.task].notOnHub);
    const seconds = Number(/;\s*t=(\d+)/.exec(response.headers.get("ratelimit") ?? "")?.[1] ?? NaN);
    if (mayWait && seconds <= MOST_WAIT_SECONDS) {
      await sleep((seconds + 1) * 1000, undefined, { signal: this.signal });
      return this.get(path, headers, false);
    }
    const later = seconds > 0 ? `try again in ${seconds} s` : "try again later";
    throw this.authorization
      ? this.failure("your account has made too many requests", later)
      : this.failure("too many requests have come from your network's address", `${later}, or set HF_TOKEN to a Hugging Face token`);
  }
}
