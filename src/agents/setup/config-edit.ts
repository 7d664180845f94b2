/** Our part of one file. Both functions take and give its whole text, which is empty when nothing is left. */
export interface ConfigEdit {
  add(text: string): string;
  remove(text: string): string;
}

export interface Server {
  command: string;
  args: string[];
}
