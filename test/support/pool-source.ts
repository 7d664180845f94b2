export const ACQUIRE = `  async acquire(timeoutMs = 5000) {
    const deadline = Date.now() + timeoutMs;
    while (this.idle.length === 0) {
      if (Date.now() > deadline) throw new Error("pool timeout");
      await this.nextRelease();
    }
    return this.idle.pop();
  }
`;

/** `acquire` is on lines 6 to 13. */
export const POOL = `import { connect } from "./driver";

export class Pool {
  idle = [];

${ACQUIRE}
  release(connection) {
    connection.reset();
    this.idle.push(connection);
    this.waiters.shift()?.();
  }

  async fill(size) {
    for (let made = 0; made < size; made++) this.idle.push(await connect());
  }
}
`;

export const NEW_ACQUIRE = `  async acquire(signal) {
    const ticket = this.semaphore.take(signal);
    return ticket.then((slot) => slot.connection);
  }
`;

export const OTHER = `export function total(cart) {
  return cart.lines.reduce((sum, line) => sum + line.cents * line.quantity, 0);
}
`;
