/** What is wrong in a configuration file, from code that has its text and not its name. */
export class BrokenConfig extends Error {
  constructor(
    cause: string,
    readonly line?: number,
  ) {
    super(cause);
  }
}
