/** Model-labelled. By group, each question with words that only the entry that answers it has. */
export const QUESTIONS: Record<string, [query: string, answer: string][]> = {
  notes: [
    ["how long are backups kept", "35 days"],
    ["why not RabbitMQ", "SKIP LOCKED"],
    ["job queue", "SKIP LOCKED"],
    ["how to roll back a release", "previous image tag"],
    ["does the payment provider retry webhooks", "idempotent"],
    ["migraton down step", "down step"],
  ],
  paraphrases: [
    ["which weekday do we deploy", "Tuesday mornings"],
    ["how are prices represented", "integer cents"],
    ["what time zone is used in the database", "kept in UTC"],
    ["when does someone get woken up by an alert", "on-call engineer"],
    ["how big may a PR be", "400 lines"],
    ["why don't we use tokens for authentication", "signed cookies"],
    ["API throttling", "100 requests"],
    ["do I have to update the HTTPS cert by hand", "TLS certificates"],
  ],
  identifiers: [
    ["getUserById", "getUserById throws"],
    ["ERR_PAY_4021", "currency is not enabled"],
    ["what does ERR_PAY_4012 mean", "3-D Secure"],
    ["sharp 0.33.2", "animated GIFs"],
    ["src/orders/totals.ts", "already rounded"],
    ["ECONNRESET", "idle sockets"],
  ],
  commands: [
    ["how much disk space do the dependencies take", "du -sh"],
    ["compress the uploads", "tar -czf"],
    ["unpack an archive", "tar -xzf"],
    ["which process is on port 3000", "lsof"],
    ["make the seed script executable", "chmod +x"],
    ["tunnel to the database", "ssh -L"],
    ["remove old log files", "-mtime +30"],
    ["create a symlink", "ln -s"],
    ["build ran out of memory", "heap out of memory"],
  ],
  conversations: [
    ["why do our emails go to junk", "DKIM"],
    ["which domain do we send email from", "mail.shop.example"],
    ["how many thumbnail workers", "one for each core"],
    ["what commit style do I prefer", "I prefer small commits"],
    ["cart tests lock timeout", "one fixture user"],
  ],
  dates: [
    ["what was slow in checkout yesterday", "order summary"],
    ["what was slow in checkout in February", "coupon look-up"],
    ["checkout profiling last week", "address validation"],
    ["what did we do yesterday", "shipping zones"],
  ],
  chinese: [
    ["库存多久同步一次", "十五分钟"],
    ["谁来审批退款", "财务主管"],
    ["作废发票怎么处理", "必须连续"],
    ["仓库超时", "八秒"],
  ],
};

export const UNANSWERABLE = [
  "recipe for lemon cake",
  "who won the 1998 world cup",
  "symptoms of vitamin D deficiency",
  "how do volcanoes erupt",
  "tune a violin by ear",
  "长城有多长",
];
