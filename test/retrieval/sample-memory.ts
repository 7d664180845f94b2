import { edit, fail, pass, say } from "../support/events";

/** A Wednesday. */
export const NOW = "2026-03-18T12:00:00";

/** Each line as a note of its own. */
const notesIn = (folder: string, lines: string): Record<string, string> =>
  Object.fromEntries(lines.trim().split(/\n */).map((line, at) => [`memory/knowledge_base/${folder}/${at}.md`, `${line}\n`]));

/** The memory of a made-up web shop's repository. Many entries share words with a question that they do not answer. */
export const NOTES = {
  "memory/MEMORY.md": "- Money is stored as integer cents, never as floats.\n",
  "memory/knowledge_base/decisions/queue.md":
    "# Job queue\n\n## Status\nAccepted\n\n## Decision\nBackground jobs run on Postgres with SKIP LOCKED. We turned down RabbitMQ because nobody wants to operate another service.\n\n## Consequences\nThroughput tops out near 2,000 jobs a second.\n",
  "memory/knowledge_base/decisions/sign-in.md":
    "# Sign-in\n\n## Status\nAccepted\n\n## Decision\nSessions live in signed cookies. JWTs were rejected since they cannot be revoked when a laptop is stolen.\n",
  ...notesIn("conventions", `
    Timestamps are kept in UTC and converted only for display.
    Feature flags are removed within two releases of full rollout.
    Every migration needs a down step that has been run once.
    Branch names start with the ticket number.
    getUserById throws when the row is missing.
    getUserByEmail returns null when there is no such user, and so does a look-up by id in the admin API.
    To get a user by id in tests, build one with the factory.
    Log lines are JSON, and carry the request id.
    Pull requests over 400 lines are split before review.`),
  ...notesIn("operations", `
    Releases ship on Tuesday mornings, after the smoke tests.
    To roll back, redeploy the previous image tag. Do not revert the migration.
    Backups are taken nightly and kept for 35 days.
    Restoring a backup into staging takes about 20 minutes.
    The staging database is wiped every Sunday.
    TLS certificates renew by themselves 30 days before they lapse.
    The on-call engineer is paged when the 5xx rate passes 2%.
    The CDN caches product images for a week.
    Rate limits are 100 requests a minute for each API key.
    The payment provider retries a webhook for three days, so handlers must be idempotent.
    Webhook payloads are logged without card details.`),
  ...notesIn("errors", `
    ERR_PAY_4012 means that the card's issuer wants 3-D Secure.
    ERR_PAY_4021 means that the currency is not enabled for the merchant.
    A pay error in the 4000 range is the customer's to fix, and one in the 5000 range is ours.
    sharp 0.33.2 leaks memory on animated GIFs.
    sharp 0.33.21 needs a newer glibc than the base image has.
    src/cart/totals.ts rounds the tax once for the whole order.
    src/orders/totals.ts sums what the cart has already rounded.
    ECONNRESET from the search cluster comes from the load balancer closing idle sockets.`),
  ...notesIn("warehouse", `
    库存同步每十五分钟运行一次，失败后自动重试三次。
    仓库接口的超时时间是八秒。
    发票号码必须连续，作废的发票也要保留。
    退款需要财务主管审批，超过五千元还要总监签字。
    测试环境的短信不会真的发出去。`),
  "memory/2026-02-10.md": "- Profiled checkout. The slow part was the coupon look-up, which had no index.\n- Moved the newsletter form to the footer.\n",
  "memory/2026-03-10.md": "- Profiled checkout. The slow part was the address validation call.\n- Drafted the plan for gift cards.\n",
  "memory/2026-03-17.md": "- Profiled checkout. The slow part was rendering the order summary.\n- Renamed the shipping zones.\n",
};

const FLAKY = "FAIL test/cart.test.ts > merges a guest cart\nError: lock timeout on carts";
const nagging = (took: number): object[] => [say("user", "Run the cart tests again and tell me about the lock timeout"), fail("npm test -- cart", FLAKY, { durationMs: took })];

/** By the day that each starts on. */
export const SESSIONS: Record<string, object[]> = {
  "2026-03-02": [
    "du -sh node_modules",
    "tar -czf uploads.tgz public/uploads",
    "tar -xzf fixtures.tgz",
    "lsof -i :3000",
    "kill -9 48213",
    "chmod +x scripts/seed.sh",
    "ssh -L 5433:db.internal:5432 bastion",
    "find logs -name '*.log' -mtime +30 -delete",
    "grep -rl TODO src | wc -l",
    "git stash",
    "docker system prune",
    "ln -s ../shared/config.json config.json",
    "rsync -az dist/ web1:/srv/shop",
    "tail -f logs/worker.log",
  ].map((command) => pass(command)),
  "2026-03-04": [
    say("user", "Confirmation emails are landing in spam for a lot of customers."),
    say("assistant", "Which domain are the emails sent from?"),
    say("user", "mail.shop.example, since the move in January."),
    say("assistant", "That subdomain has no DKIM record, so receivers cannot verify the signature. Adding one should get the messages into the inbox."),
    say("user", "Good. By the way, I prefer small commits, one for each change."),
    say("assistant", "Understood. Small commits are easier to review, and many people prefer a commit style with a short subject. I can squash commits later if that is preferred."),
  ],
  "2026-03-05": [
    fail("npm run build", "FATAL ERROR: JavaScript heap out of memory"),
    edit("vite.config.ts", "sourcemap: true", "sourcemap: false"),
    pass("npm run build"),
    say("assistant", "How many workers should the thumbnail service get?"),
    say("user", "Six, one for each core."),
    say("assistant", "Done. The thumbnail service also writes WebP now."),
  ],
  "2026-03-09": [...nagging(1200), ...nagging(1300), ...nagging(1400)],
  "2026-03-10": [...nagging(2100), ...nagging(2200), ...nagging(2300)],
  "2026-03-11": [...nagging(3100), ...nagging(3200), say("assistant", "Two tests share one fixture user, so each waits for the other's row lock. Give each its own.")],
};
