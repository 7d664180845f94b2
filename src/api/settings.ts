import { AGENT_PROVIDERS, type AgentProvider } from "./chat-model";

export const DEFAULT_FOLDER = "memory";
/** Files of variables, besides `.env` and its variants. */
export const OTHER_ENV_FILES = [".dev.vars*", ".flaskenv", ".secrets", "*.tfvars"];
/** Changes to them are not recorded. Masking also knows longer names, such as `.flaskenv.local`, since a needless mask loses less. */
export const ENV_FILES = [".env", ".env.*", "*.env", ".envrc", ...OTHER_ENV_FILES];
export const MODEL_CHOICES = ["auto", "english", "multilingual", "chinese", "none"] as const;
/** In a setting, a model's name that looks like this is a Hugging Face id, whatever folders the working directory has. */
export const HUB_ID = /^(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w.-]*))?$/;

export interface Settings {
  enabled: boolean;
  folder: string;
  include: string[];
  projectDocs: boolean;
  "git.maxCommits": number;
  embeddingModel: string;
  profile: string;
  "retrieval.limit": number;
  "retrieval.maxFullDocs": number;
  "retrieval.maxSnippets": number;
  "retrieval.rrfK": number;
  "retrieval.prefetchMultiplier": number;
  "retrieval.fusion": "profile" | "rrf" | "weighted";
  "retrieval.rerank": "auto" | "on" | "off";
  enableObservations: boolean;
  enableSummaries: boolean;
  summaryMinTurns: number;
  isolateBySession: boolean;
  "context.maxTokens": number;
  "context.insightTokens": number;
  "context.digestTokens": number;
  "give.start": boolean;
  "give.handover": boolean;
  "give.subagent": boolean;
  "give.prompt": boolean;
  "give.file": boolean;
  "give.command": boolean;
  "give.failure": boolean;
  "archivist.intervalMinutes": number;
  "session.idleMinutes": number;
  "raw.retentionDays": number;
  "capture.exclude": string[];
  "capture.ignoreCommands": string[];
  "llm.provider": "none" | AgentProvider | "vscode" | "openai-compatible";
  "llm.baseUrl": string;
  "llm.model": string;
  "llm.dailyTokenLimit": number;
  "redaction.deny": string[];
  "redaction.allow": string[];
}

export type SettingKey = keyof Settings;

export interface SettingSpec<Value = Settings[SettingKey]> {
  default: Value;
  description: string;
  /** The only values allowed. */
  choices?: readonly string[];
  /** The only values that a workspace may choose. A user may give others. */
  workspaceChoices?: readonly string[];
  /** Offered as completions. Other values are allowed too. */
  suggestions?: readonly string[];
  range?: readonly [minimum: number, maximum: number];
  /** Never taken from a workspace, which is untrusted. */
  userOnly?: true;
  /** A workspace's items are added to the user's, so that it cannot remove one. */
  additive?: true;
  /** Each value is a path or pattern that must stay inside the workspace. */
  inWorkspace?: true;
}

export const DEFAULT_PROFILE = "default";
/** Named here so that reading settings loads no profile. A test holds it to the built-in ones. */
export const PROFILE_NAMES = [
  DEFAULT_PROFILE,
  "nanobot",
  "tim",
  "memorybank",
  "memgpt",
  "a-mem",
  "memoryos",
  "hipporag",
  "hipporag2",
  "ld-agent",
  "scm",
  "mem0",
  "mem0g",
  "secom",
] as const;

/** The one schema behind validation, the extension's manifest and the table in the docs. */
export const SETTINGS: { [Key in SettingKey]: SettingSpec<Settings[Key]> } = {
  enabled: { default: true, description: "Use memory in this workspace." },
  folder: { default: DEFAULT_FOLDER, inWorkspace: true, description: "The memory folder, relative to the workspace." },
  include: {
    default: ["AGENTS.md", "CLAUDE.md", "memory-bank/**"],
    inWorkspace: true,
    description: "More Markdown to search in place: files, folders or globs, relative to the workspace.",
  },
  projectDocs: {
    default: true,
    description:
      "Also search what the project has written down: its README, guides, docs, decision records, a root `MEMORY.md`, and agents' rule and memory files.",
  },
  "git.maxCommits": {
    default: 10_000,
    range: [0, 100_000],
    description: "How many of the newest commits are searched. 0 leaves git's history out of memory.",
  },
  embeddingModel: {
    default: "auto",
    workspaceChoices: MODEL_CHOICES,
    description:
      "The model that searches by meaning: `auto`, `english`, `multilingual`, `chinese` or `none`. User settings may also name a Hugging Face id or a folder.",
  },
  profile: {
    default: DEFAULT_PROFILE,
    suggestions: PROFILE_NAMES,
    description: `The retrieval profile: ${PROFILE_NAMES.map((name) => `\`${name}\``).join(", ")}, or the name of a file of yours in \`memory/.meta/profiles/\`.`,
  },
  "retrieval.limit": { default: 8, range: [1, 1000], description: "How many results a search returns." },
  "retrieval.maxFullDocs": { default: 3, range: [0, 1000], description: "How many of the top results are shown in full." },
  "retrieval.maxSnippets": { default: 5, range: [0, 1000], description: "How many further results are shown as snippets." },
  "retrieval.rrfK": { default: 60, range: [1, 1000], description: "The constant k of reciprocal rank fusion." },
  "retrieval.prefetchMultiplier": {
    default: 2,
    range: [1, 100],
    description: "How many times the limit is fetched from each index before fusing.",
  },
  "retrieval.fusion": {
    default: "profile",
    choices: ["profile", "rrf", "weighted"],
    description: "How keyword and vector results are merged: as the profile says, by rank (`rrf`) or by score (`weighted`).",
  },
  "retrieval.rerank": {
    default: "auto",
    choices: ["auto", "on", "off"],
    description:
      "Let a second, English-only model reorder the best results. `auto` does so with the `english` embedding model, and `on` with any but `none`.",
  },
  enableObservations: { default: true, description: "Record commands, edits and messages, once you have agreed to it for this clone." },
  enableSummaries: { default: true, description: "Distil records into digests and insights." },
  summaryMinTurns: {
    default: 3,
    range: [0, 1000],
    description: "How many user turns earn a session a summary, when it changed and fixed nothing.",
  },
  isolateBySession: {
    default: false,
    description: "Recall captured memory from the current session only. Notes that belong to no session are always recalled.",
  },
  "context.maxTokens": { default: 8000, range: [1, 1_000_000], description: "The most tokens in a context." },
  "context.insightTokens": { default: 2000, range: [0, 1_000_000], description: "The most of those for long-term notes and insights." },
  "context.digestTokens": { default: 4000, range: [0, 1_000_000], description: "The most of those for relevant notes and digests." },
  "give.start": { default: true, description: "Give a connected agent the playbook when its session starts, resumes or is compacted." },
  "give.handover": { default: true, description: "At a session's start, tell the agent where the last one stopped." },
  "give.subagent": { default: true, description: "Give a subagent the playbook." },
  "give.prompt": { default: true, description: "At a prompt on a subject that memory knows well, give what was said about it." },
  "give.file": { default: true, description: "Give the notes on a file when an agent reads or edits it." },
  "give.command": { default: true, description: "Give the notes on a command when an agent runs it." },
  "give.failure": { default: true, description: "When a command fails, give its proven fix, or a note that quotes the error." },
  "archivist.intervalMinutes": { default: 15, range: [1, 10_080], description: "How often the editor distils new records." },
  "session.idleMinutes": { default: 30, range: [1, 10_080], description: "How long without an event ends a session." },
  "raw.retentionDays": {
    default: 0,
    range: [0, 36_500],
    userOnly: true,
    description:
      "Remove our own raw records after this many days, if they are digested, unedited and not cited by an insight or fix. 0 keeps them.",
  },
  "capture.exclude": {
    default: [
      ...ENV_FILES,
      "*.pem",
      "*.key",
      "*.p12",
      "*.pfx",
      "*.jks",
      "*.keystore",
      "*.tfstate",
      "id_rsa*",
      "id_ed25519*",
      "id_ecdsa*",
      ".npmrc",
      ".netrc",
      ".pypirc",
      ".pgpass",
      ".git-credentials",
      "credentials",
      "credentials.json",
      "secrets.json",
      "secrets.y*ml",
      "secrets.toml",
      ".ssh/",
      ".aws/",
    ],
    additive: true,
    description: "Files whose changes are never recorded, written as in `.gitignore`. Yours are added to the defaults.",
  },
  "capture.ignoreCommands": {
    default: [
      "cd",
      "ls",
      "ll",
      "la",
      "dir",
      "pwd",
      "pushd",
      "popd",
      "tree",
      "clear",
      "cls",
      "exit",
      "history",
      "which",
      "whoami",
      "man",
      "less",
      "more",
      "code",
      "open",
      "git status",
      "git log",
      "git diff",
      "git show",
    ],
    additive: true,
    description: "Commands that are never recorded, by their first words. Yours are added to the defaults.",
  },
  "llm.provider": {
    default: "none",
    choices: ["none", ...AGENT_PROVIDERS, "vscode", "openai-compatible"],
    userOnly: true,
    description:
      "The model that learns lessons in the background: your own agent's program, the editor's model, or an OpenAI-compatible endpoint. Shortened, masked sessions are sent to it.",
  },
  "llm.baseUrl": { default: "", userOnly: true, description: "The endpoint, such as `http://localhost:11434/v1`." },
  "llm.model": {
    default: "",
    userOnly: true,
    description:
      "The model's name for the agent or the endpoint, or its id or family in the editor. Empty leaves the choice to the agent or the editor.",
  },
  "llm.dailyTokenLimit": {
    default: 100_000,
    range: [0, 1_000_000_000],
    userOnly: true,
    description: "The most chat-model tokens that one workspace may use in a day.",
  },
  "redaction.deny": {
    default: [],
    additive: true,
    description: "More text to mask as a secret. `*` stands for any run of non-space characters.",
  },
  "redaction.allow": {
    default: [],
    userOnly: true,
    description: "Text that is never masked. `*` stands for any run of non-space characters.",
  },
};

export const SETTING_KEYS = Object.keys(SETTINGS) as SettingKey[];

/** Unchecked values, by key without the `memory.` prefix. */
export type RawSettings = Partial<Record<SettingKey, unknown>>;

export const WORKSPACE_SETTINGS = ".vscode/settings.json";
/** Those that our own commands write there. */
export const WRITTEN_KEYS = ["profile", "embeddingModel", "include"] as const;

/** The engine reads `user` and `workspace` from their files, if they are left out. */
export interface SettingsInput {
  user?: RawSettings;
  /** Of the `.code-workspace` files that have the workspace as one of their folders. */
  codeWorkspaces?: RawSettings[];
  workspace?: RawSettings;
  flags?: RawSettings;
}
