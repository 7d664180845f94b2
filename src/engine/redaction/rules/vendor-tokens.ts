import type { ReportSecret } from "../masks";
import { before, scanMatches, skip } from "../scan";

/** Each shape is the least that identifies a token. The mask runs on to the end of the token's characters. */
const SHAPES: RegExp[] = [
  /gh[pousr]_[A-Za-z0-9]{20}|github_pat_\w{22}/, // GitHub
  /gl(?:pat|dt|rt|ptt|cbt|oas|soat|agent|ft|imt)-[\w-]{20}/, // GitLab
  /sk-[\w-]{20}/, // OpenAI, Anthropic and services that imitate them
  /[sr]k_(?:live|test)_[A-Za-z0-9]{16}|whsec_[A-Za-z0-9+/]{24}/, // Stripe
  /A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])|ABSK[A-Za-z0-9+/]{60}/, // AWS
  /AIza[\w-]{35}|ya29\.[\w.-]{24}|GOCSPX-[\w-]{24}/, // Google
  /xox[abeprso]-[A-Za-z0-9-]{10}|xapp-\d-[A-Za-z0-9-]{10}/, // Slack
  /npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{40}|rubygems_[\da-f]{48}|dckr_pat_[\w-]{20}|AKCp[A-Za-z0-9]{60}/, // package registries
  /hf_[A-Za-z0-9]{30}|gsk_[A-Za-z0-9]{40}|xai-[A-Za-z0-9]{40}|pplx-[A-Za-z0-9]{40}|r8_[A-Za-z0-9]{37}|nvapi-[\w-]{40}/, // model hosts
  /SG\.[\w-]{16,32}\.[\w-]{16}|xkeysib-[\da-f]{64}|SK[\da-f]{32}\b/, // SendGrid, Brevo, Twilio
  /shp(?:at|ca|pa|ss)_[A-Za-z0-9]{32}|sq0(?:atp|csp)-[\w-]{22}/, // Shopify, Square
  /do[opr]_v1_[\da-f]{64}|dapi[\da-f]{32}|sbp_[\da-f]{40}|sb_secret_[\w-]{20}/, // DigitalOcean, Databricks, Supabase
  /vc[piark]_[A-Za-z0-9]{20}|nfp_[A-Za-z0-9]{36}|tskey-[a-z]{3,8}-[\w-]{20}/, // Vercel, Netlify, Tailscale
  /hv[sbr]\.[\w-]{24}|dp\.(?:pt|st|sa)\.[\w.-]{40}|ops_ey[A-Za-z0-9+/]{40}|AGE-SECRET-KEY-1[A-Z0-9]{58}/, // secret stores
  /lin_api_\w{32}|ntn_[A-Za-z0-9]{40}|ATATT3[\w=-]{40}|figd_[\w-]{40}|PMAK-[\da-f]{24}/, // Linear, Notion, Atlassian, Figma, Postman
  /gl(?:sa|c)_[A-Za-z0-9+/]{32}|sntry[su]_[A-Za-z0-9+/]{40}/, // Grafana, Sentry
  /LTAI[A-Za-z0-9]{12}|AKID[A-Za-z0-9]{32}/, // Alibaba Cloud, Tencent Cloud
];
const TOKEN = new RegExp(SHAPES.map((shape) => shape.source).join("|"), "g");
const URL_SAFE_REST = /[\w-]*/y;
const BASE64_REST = /[\w+/=-]*/y;
const USES_BASE64 = /^(?:whsec_|ABSK|ops_|ATATT|glc_|sntry)/;
const DOTTED_REST = /\.[\w-]{6}[\w-]*/y;
const USES_DOTS = /^(?:glpat-|ya29\.)/;
// `\n` and `%3D` end a word although they end in a letter.
const INSIDE_WORD = /[A-Za-z0-9](?<!\\[nrt]|%[\dA-F]{2})$/;
// An example such as `ghp_xxxx…`, or a hyphenated name such as `sk-learn-pipeline-notes`.
const NOT_RANDOM = /[xX0]{12}|EXAMPLE|^[a-z]+[-_.](?:[a-z]{1,12}\d{0,2}(?:[-_]|$)){2}[a-z_-]*$|^[a-z]+[-_.][A-Z_-]+$/;

const JWT_START = /eyJ[\w-]{8}[\w-]*/g;
const JWT_PART = /\.[\w-]*/y;

const SECRET_IN_PATH =
  /(?:hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/|open\.feishu\.cn\/open-apis\/bot\/v2\/hook\/|api\.telegram\.org\/bot)([\w/:-]{20}[\w/:-]*)/g;

export function findVendorTokens(text: string, report: ReportSecret): void {
  scanMatches(text, TOKEN, (match, least) => {
    if (INSIDE_WORD.test(before(text, match.index, 3)) && /^(?:sk-|[A-Z]|hv|dp)/.test(match[0])) return;
    if (NOT_RANDOM.test(text.slice(match.index, match.index + 80).split(/[^\w.-]|\.(?!\w)/, 1)[0])) return;
    let end = skip(text, USES_BASE64.test(match[0]) ? BASE64_REST : URL_SAFE_REST, least);
    if (USES_DOTS.test(match[0])) end = skip(text, DOTTED_REST, end);
    report(match.index, end, "token");
    return end;
  });

  scanMatches(text, JWT_START, (match, headerEnd) => {
    // Three parts when signed, five when encrypted, two when the output was cut.
    let end = headerEnd;
    for (let part = 1, at = headerEnd; part < 5; part++) {
      const next = skip(text, JWT_PART, at);
      if (next > at + 1) end = next;
      at = next;
    }
    if (end - headerEnd > 8) report(match.index, end, "jwt");
    return end;
  });

  scanMatches(text, SECRET_IN_PATH, (match, end) => {
    if (!/X{12}/i.test(match[1])) report(end - match[1].length, end, "token");
  });
}
