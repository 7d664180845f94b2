import { WEEKDAY_NAMES } from "../../../platform/local-time";
import { NEGATORS } from "../../text/negation";
import { EMPTY_WORDS, ENGLISH_STOP_WORDS } from "../../text/stop-words";
import { stem } from "../../text/tokenizer";

const words = (list: string): string[] => list.trim().split(/\s+/);
const rows = (table: string): string[] => table.split(/[;\n]/).filter((row) => row.trim());

const FILLERS = `${EMPTY_WORDS} already always anymore currently now simply only even much many more most quite rather longer
  must shall may might here per via onto upon within through across around about up out over off gets getting makes goes going takes
  keep kept put set sets let lets one ones things every everyone everywhere whenever turns turned seems happen happens happened
  occur occurs occurred come comes came back first team project repo repository codebase value configured behind during part between among e.g i.e etc
  我们 我 你 他们 它 大家 团队 项目 的 地 得 了 着 过 是 为 在 和 与 及 或 把 被 将 对 从 到 向 给 让 由 于 以 都 也 还 就 才 又 再 已 已经 现在 目前 当前 仍然 一直 总是
  这 那 这个 那个 这些 该 其 此 一个 个 会 要 能 可以 应该 应 必须 进行 很 太 非常 比较 中 里 上 下 时 时候 吗 呢 吧 啊 什么 怎么 如何 是否 为什么 哪个 多少 有 来 去 所以 而 并 但 但是 设置 设为 设置为 一律 统一`;
const CHOOSING = `use uses used using adopt adopted choose chose chosen pick picked prefer preferred switch switched move moved migrate migrated standardise
  standardize decide decided agreed 使用 用 采用 选用 选择 改用 换成 改成 改为 切换 迁移 决定`;
const CHANGING =
  "raise raised increase increased bump bumped lower lowered reduce reduced decrease decreased change changed 提高 增加 降低 减少 调整 调到 调";
const CAUSING =
  "because cause caused causes due reason root culprit since result results lead leads led stem stems 因为 由于 导致 造成 引起 原因 根因 根本";

/** Before a `~`, words that mean the same. A row that has one also widens a search, with the looser words after it. */
const THESAURUS = `database db 数据库 ~; configuration config settings 配置 ~; repository repo ~; directory folder dir 目录 文件夹 ~; production prod 生产 线上; development dev 开发
  authentication auth 认证 ~ login 登录; documentation docs doc 文档 ~; dependency deps 依赖 ~ package; environment env 环境 ~; application app; postgres postgresql ~ pg; kubernetes k8s ~
  javascript js ~; typescript ts ~; node nodejs node.js; maximum max limit cap capped 上限 最大 最多; minimum min 下限 最小 最少; delete remove 删除 移除 ~ drop
  require need needed mandatory necessary depend rely prerequisite 需要; store save persist stored live lives located 存储 保存 存放; start begin launch startup boot 启动 ~
  error exception 错误 报错 异常 ~ failure crash; bug defect ~ fault; fix resolve solve repair 修复 解决 ~ workaround; deploy deployment 部署 ~ release ship rollout
  run ran execute 运行 执行; write wrote written; build built 构建; send sent; exhaust exhaustion deplete 耗尽 用完 用尽; flaky intermittent intermittently
  expire expiry expiration 过期; timeout 超时; test suite 测试 ~ spec; cache 缓存; slow slowness ~ perf performance latency 性能; check verify confirm validate 检查 验证 确认
  add added create implement 添加 新增 实现; update upgrade 更新 升级 ~ bump; secret ~ credential password; buy ~ purchase; job ~ work career
  trip ~ travel vacation holiday; kid ~ child children; movie ~ film; photo ~ picture`;
const SYNONYMS = THESAURUS.replace(/~[^;\n]*/g, "");
export const RELATED_WORDS: string[][] = rows(THESAURUS).flatMap((row) => (row.includes("~") ? [words(row.replace("~", ""))] : []));

/** Each axis has its positive words, then its negative ones. */
const OPPOSITES = `enable activate 启用 开启 打开 / disable deactivate 禁用 关闭 停用; allow permit 允许 / forbid forbidden prohibit disallow ban 禁止
  require need mandatory necessary depend rely prerequisite 需要 必需 / optional unnecessary 可选 无需; support 支持 / unsupported; include 包含 / exclude 排除
  safe 安全 / unsafe; compatible 兼容 / incompatible; available 可用 / unavailable; valid 有效 / invalid 无效; stable reliable 稳定 / unstable unreliable
  encrypted 加密 / unencrypted; sensitive / insensitive; mutable / immutable; possible / impossible; correct 正确 / incorrect wrong; true / false
  work pass succeed success 成功 通过 / fail failure break broke broken 失败; fast faster quick 快 / slow slower slowness 慢; accept 接受 / reject refuse 拒绝
  before 之前 / after 之后; synchronous sync synchronously 同步 / asynchronous async asynchronously 异步; public 公开 / private 私有
  automatic automatically 自动 / manual manually 手动; large larger big bigger high higher 大 高 / small smaller low lower tiny 小 低; stateful / stateless`;
/** On these axes the negative word denies the whole statement: "caching is disabled" is no paraphrase of "we use caching". */
const DENYING_AXES = 14;

/** A project picks one of each. */
const TOOLS = `npm pnpm yarn bun; pip poetry uv pipenv conda; maven gradle; postgres mysql mariadb sqlite mongodb dynamodb oracle; redis memcached valkey
  jest vitest mocha jasmine ava; pytest unittest; playwright cypress selenium puppeteer; webpack vite esbuild rollup parcel; react vue angular svelte
  express fastify koa hono; django flask fastapi; eslint biome tslint; aws gcp azure; github gitlab bitbucket; heroku vercel netlify fly.io
  jenkins circleci travis; docker podman; nginx apache caddy; kafka rabbitmq sqs nats; terraform pulumi cloudformation
  prisma drizzle typeorm sequelize; pytorch tensorflow jax`;
/** The later rows are rivals only within one subject. */
const RIVALS = `${TOOLS}; main master trunk develop; tabs spaces; rest graphql grpc; json yaml toml xml
  python java rust golang typescript javascript ruby kotlin; rebase squash; camelcase snake_case kebab-case
  ${WEEKDAY_NAMES.join(" ").toLowerCase()} 周一 周二 周三 周四 周五 周六 周日; hourly daily nightly weekly monthly; utf-8 utf-16 gbk; lf crlf`;

/** Statements that differ within one of these rows are about different things. */
const SETTINGS = `production staging development local ci integration 预发 本地; linux windows macos mac android ios; chrome firefox safari; frontend backend 前端 后端
  client server 客户端 服务端; read write 读 写 读取 写入; upload download 上传 下载; input output 输入 输出; request response 请求 响应; maximum minimum; old new 旧 新
  inbound outbound; internal external 内部 外部; primary replica; unit e2e end-to-end; import export 导入 导出; login logout; cpu memory disk gpu 内存 磁盘`;

/** The first rows say where a statement holds, so one that names none of them says something else. */
export const PLACE_FAMILIES = 3;

const SYNONYM_OF = new Map(rows(SYNONYMS).flatMap((row) => words(row).map((word) => [stem(word), stem(words(row)[0])] as const)));

/** The form in which a lower-case word is compared. */
export function termOf(word: string): string {
  const stemmed = stem(word);
  return SYNONYM_OF.get(stemmed) ?? stemmed;
}

const familiesOf = (table: string): ReadonlyMap<string, number> =>
  new Map(rows(table).flatMap((row, family) => words(row).map((word) => [termOf(word), family] as const)));

/** Every word of the family that a lower-case word is in, itself included. */
export function rivalsOf(word: string): string[] {
  const family = RIVAL_FAMILY.get(termOf(word));
  return family === undefined ? [] : words(rows(RIVALS)[family]);
}

export function rivalToolsOf(word: string): string[] {
  return (RIVAL_FAMILY.get(termOf(word)) ?? Infinity) < rows(TOOLS).length ? rivalsOf(word) : [];
}

/** A lower-case word and its synonyms. */
export function spellingsOf(word: string): string[] {
  const term = termOf(word);
  return [...new Set([word, ...words(rows(SYNONYMS).find((row) => stem(words(row)[0]) === term) ?? word)])];
}

export interface Pole {
  axis: string;
  negative: boolean;
  denies: boolean;
}

export const POLES: ReadonlyMap<string, Pole> = new Map(
  rows(OPPOSITES).flatMap((row, at) =>
    row
      .split("/")
      .flatMap((side, negative) =>
        words(side).map(
          (word) =>
            [stem(word), { axis: stem(words(row)[0]), negative: negative === 1, denies: negative === 1 && at < DENYING_AXES }] as const,
        ),
      ),
  ),
);
export const RIVAL_FAMILY = familiesOf(RIVALS);
export const SETTING_FAMILY = familiesOf(SETTINGS);
export const NEGATING: ReadonlySet<string> = new Set(words(NEGATORS));
export const CAUSING_WORDS: ReadonlySet<string> = new Set(words(CAUSING));
/** Words that say nothing of what a statement is about. */
export const LIGHT_WORDS: ReadonlySet<string> = new Set([...ENGLISH_STOP_WORDS, ...words(`${FILLERS} ${CHOOSING} ${CHANGING} ${CAUSING}`)]);
/** Chinese words that must survive segmentation whole. */
export const UNSPLIT_CHINESE_WORDS: string[] =
  [FILLERS, CHOOSING, CHANGING, CAUSING, NEGATORS, SYNONYMS, OPPOSITES, RIVALS, SETTINGS].join(" ").match(/\p{sc=Han}{2,}/gu) ?? [];
