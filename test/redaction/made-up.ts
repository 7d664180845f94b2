import { createHash } from "node:crypto";

const ALPHANUMERIC = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
export const HEX = "0123456789abcdef";
const CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

/** Secrets are built at run time so that no scanner finds one in the repository. The same seed gives the same text. */
export function random(length: number, seed = 0, alphabet: string = ALPHANUMERIC): string {
  const bytes = createHash("shake256", { outputLength: length }).update(`${seed}:${length}`).digest();
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join("");
}

export function vendorTokens(seed = 0): Record<string, string> {
  const text = (length: number, alphabet?: string): string => random(length, seed, alphabet);
  return {
    github: `ghp_${text(36)}`,
    githubFineGrained: `github_pat_${text(22)}_${text(59)}`,
    gitlab: `glpat-${text(20)}`,
    openai: `sk-proj-${text(74)}T3BlbkFJ${text(74)}`,
    anthropic: `sk-ant-api03-${text(93)}AA`,
    deepseek: `sk-${text(32, HEX)}`,
    stripe: `sk_live_${text(24)}`,
    aws: `AKIA${text(16, CAPITALS)}`,
    google: `AIza${text(35)}`,
    googleOauth: `ya29.${text(80)}`,
    slack: `xoxb-${text(12, "123456789")}-${text(13, "123456789")}-${text(24)}`,
    npm: `npm_${text(36)}`,
    pypi: `pypi-AgE${text(70)}`,
    docker: `dckr_pat_${text(27)}`,
    huggingFace: `hf_${text(34, ALPHANUMERIC.slice(0, 52))}`,
    groq: `gsk_${text(52)}`,
    sendgrid: `SG.${text(22)}.${text(43)}`,
    shopify: `shpat_${text(32, HEX)}`,
    linear: `lin_api_${text(40)}`,
    notion: `ntn_${text(11, "123456789")}${text(35)}`,
    vault: `hvs.${text(95)}`,
    databricks: `dapi${text(32, HEX)}`,
    grafana: `glsa_${text(32)}_${text(8, HEX)}`,
    alibaba: `LTAI${text(20)}`,
  };
}

export function jwt(seed = 0): string {
  const encode = (value: object): string => Buffer.from(JSON.stringify(value)).toString("base64url");
  return [encode({ alg: "HS256" }), encode({ sub: seed }), random(43, seed)].join(".");
}

export function keyMarker(edge: "BEGIN" | "END", label = "RSA PRIVATE KEY"): string {
  return `-----${edge} ${label}-----`;
}

/** The lines of a PEM key: a marker, three full lines, a short one and a marker. */
export function keyLines(label?: string): string[] {
  return [keyMarker("BEGIN", label), `MIIE${random(60)}`, random(64, 1), random(64, 2), `${random(18)}==`, keyMarker("END", label)];
}
