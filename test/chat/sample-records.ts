export const said = (text: string, role: string = "User"): string => `${role} message: ${text}`;
export const edited = (path: string, diff: string): string => `File edited: ${path}\n${diff}`;
export const ran = (command: string, exitCode: number, output: string): string => `Command ${exitCode === 0 ? "passed" : "failed"}: ${command}\n${output}`;

export const POOL = [
  said("The checkout tests time out under load. Please make them pass."),
  ran("npm test", 1, "FAIL test/checkout.test.ts\nTimeoutError: no free connection in the pool after 30000ms\n3 failed, 41 passed"),
  edited("src/db/pool.ts", "@@ -8 +8 @@\n-  maxConnections: 2,\n+  maxConnections: 20,"),
  ran("npm test", 0, "44 passed, 0 failed"),
  said("The pool was too small for parallel checkouts. The retry wrapper is not needed. I am unsure whether staging allows 20 connections. Next, document the limit in docs/database.md.", "Assistant"),
  ran("npm run lint", 1, "src/cart.ts: 'total' is never used"),
];

export const CHINESE = [
  "任务：调查订单服务的连接池超时",
  "关键发现：连接池上限只有 2，高峰期请求排队导致超时。缓存不是原因。",
  "不确定点：生产环境的数据库是否允许更多连接",
];
