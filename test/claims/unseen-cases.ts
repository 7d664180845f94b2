import type { ConflictCase, Pair } from "./tuning-cases";

// Model-written and model-labelled, after the rules were fitted. Do not fit the rules to these: they show how far the rules carry.
// One rule did come from here: the two coverage figures were first reported as a conflict.

export const FACTS: { wordings: string[]; denial: string }[] = [
  {
    wordings: [
      "The webhook handler verifies the signature of each request.",
      "Every request's signature is verified by the webhook handler.",
      "The webhook handler checks request signatures.",
      "Signatures on incoming requests are validated in the webhook handler.",
      "Our webhook handler does signature verification on requests.",
      "Requests to the webhook handler have their signature checked.",
      "The handler for webhooks validates the request signature.",
      "In the webhook handler we verify that the request is signed.",
      "The webhook endpoint verifies each request's signature.",
    ],
    denial: "The webhook handler does not verify request signatures.",
  },
  {
    wordings: [
      "The crash on startup is caused by a corrupt lock file.",
      "A corrupt lock file makes the app crash at startup.",
      "The app crashes on launch because the lock file is corrupted.",
      "Lock file corruption is the reason for the startup crash.",
      "The startup crash comes from a damaged lock file.",
      "It crashes when starting because of a corrupted lock file.",
      "We traced the startup crash to a corrupt lock file.",
      "A corrupted lock file is what crashes the app on start.",
      "The cause of the crash at boot is a corrupt lock file.",
    ],
    denial: "The startup crash is not caused by the lock file.",
  },
  {
    wordings: [
      "The search endpoint supports pagination.",
      "Pagination is supported by the search endpoint.",
      "Results from the search endpoint can be paginated.",
      "The search endpoint is paginated.",
      "You can paginate the search endpoint.",
      "The search endpoint has pagination support.",
      "The search endpoint returns paginated results.",
      "There is pagination on the search endpoint.",
      "The endpoint for search offers pagination.",
    ],
    denial: "The search endpoint doesn't support pagination.",
  },
  {
    wordings: [
      "Uploaded images are resized in the background.",
      "We resize uploaded images in a background job.",
      "Image uploads get resized in the background.",
      "Resizing of uploaded images happens in the background.",
      "A background worker resizes the images that users upload.",
      "After upload, images are resized in the background.",
      "Uploaded pictures are scaled in the background.",
      "The resize of an uploaded image is done in the background.",
      "Images are resized by a background task once uploaded.",
    ],
    denial: "Uploaded images are not resized in the background.",
  },
];

export const CLOSE_PARAPHRASES: Pair[] = [
  ["Backups are kept for 14 days.", "We keep backups for two weeks."],
  ["The linter runs before every commit.", "Before each commit, the linter is run."],
  ["Emails are sent through Postmark.", "We send email via Postmark."],
  ["The admin panel requires a VPN.", "A VPN is needed for the admin panel."],
  ["The parser does not handle nested quotes.", "Nested quotes aren't handled by the parser."],
  ["Prices are stored as integer cents.", "We store prices in cents, as integers."],
  ["日志保留七天。", "日志会保留7天。"],
  ["内存泄漏是由定时器引起的。", "定时器导致了内存泄漏。"],
];

export const LOOSE_PARAPHRASES: Pair[] = [
  ["The queue delivers messages at least once.", "Messages from the queue may be delivered more than once."],
  ["Feature flags are read once at startup.", "The app only loads feature flags when it boots."],
  ["The date picker breaks in Safari.", "Safari users get a broken date picker."],
  ["Cold starts make the first request slow.", "The first request is slow due to a cold start."],
  ["The importer skips rows with an empty email.", "Rows whose email is blank are ignored by the importer."],
  ["Only admins can delete a workspace.", "Deleting a workspace is restricted to admins."],
  ["The bundle grew because of the chart library.", "The charting library is why the bundle got bigger."],
  ["发布前必须更新变更日志。", "每次发布之前都要先更新变更日志。"],
];

export const DIFFERENT: Pair[] = [
  ["Backups are kept for 14 days.", "Audit logs are kept for 90 days."],
  ["The free plan allows 3 projects.", "The team plan allows 50 projects."],
  ["The webhook handler verifies request signatures.", "The webhook handler logs every request."],
  ["The webhook handler verifies request signatures.", "The upload handler does not verify request signatures."],
  ["The search endpoint supports pagination.", "The search endpoint supports sorting by date."],
  ["The search endpoint supports pagination.", "The search endpoint does not support wildcards."],
  ["Uploaded images are resized in the background.", "Uploaded images are scanned for viruses in the background."],
  ["The importer skips rows with an empty email.", "The importer skips rows with a duplicate email."],
  ["The crash on startup is caused by a corrupt lock file.", "The lock file is created on startup."],
  ["Coverage is at 71%.", "Coverage is at 84%."],
  ["We migrated 20 tables.", "We migrated 35 tables."],
  ["The meeting is on 3 March.", "The meeting is on 10 March."],
  ["Emails are sent through Postmark.", "Text messages are sent through Twilio."],
  ["The mobile app is written in Kotlin.", "The server is written in Rust."],
  ["We use Terraform for the network.", "We use Docker for local development."],
  ["The date picker breaks in Safari.", "The date picker works in Firefox."],
  ["Thumbnails are 128 pixels wide.", "Banners are 1200 pixels wide."],
  ["The scheduler depends on the queue.", "The queue depends on the scheduler."],
  ["The tests fail.", "The tests pass now."],
  ["The admin panel requires a VPN.", "The admin panel is slow over the VPN."],
  ["日志保留七天。", "备份保留三十天。"],
  ["前端使用 React。", "后端使用 Django。"],
];

export const CONFLICTS: ConflictCase[] = [
  ["number", "Backups are kept for 14 days.", "Backups are kept for a month."],
  ["number", "The rate limit is 100 requests per minute.", "The rate limit is 600 requests per minute."],
  ["number", "The maximum upload size is 5 MB.", "Maximum upload size: 1 GB"],
  ["number", "The project targets Python 3.10.", "The project targets Python 3.12."],
  ["number", "The cache holds 500 entries.", "The cache can hold up to 2,000 entries."],
  ["number", "The health check runs every 10 seconds.", "We run the health check once a minute."],
  ["number", "Passwords must be at least 8 characters.", "Passwords must be at least twelve characters long."],
  ["number", "日志保留七天。", "日志保留30天。"],
  ["name", "We use Jest for unit tests.", "We switched to Vitest for unit tests."],
  ["name", "The site is hosted on Netlify.", "The site is hosted on Vercel."],
  ["name", "Emails are sent through Postmark.", "Emails are sent through Mailgun."],
  ["name", "The primary region is eu-west-1.", "The primary region is us-east-2."],
  ["name", "The server is written in Python.", "The server is written in Rust."],
  ["name", "Our database is MySQL.", "We migrated the database to PostgreSQL."],
  ["name", "The log level is debug.", "The log level is warning."],
  ["name", "消息队列使用 Kafka。", "消息队列改用 RabbitMQ。"],
  ["negation", "The admin panel requires a VPN.", "You don't need a VPN for the admin panel."],
  ["negation", "The parser handles nested quotes.", "The parser cannot handle nested quotes."],
  ["negation", "Usernames are case-sensitive.", "Usernames are case-insensitive."],
  ["negation", "Telemetry is on by default.", "Telemetry is off by default."],
  ["negation", "We commit the lock file.", "The lock file should never be committed."],
  ["negation", "The payment call is idempotent.", "The payment call isn't idempotent, so retries charge twice."],
  ["negation", "The bucket is public.", "The bucket is private."],
  ["negation", "这个服务需要登录。", "这个服务不需要登录。"],
];
