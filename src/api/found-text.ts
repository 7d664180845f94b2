import { groupBy } from "../platform/grouping";
import { count, listInWords } from "../platform/strings";

const MOST_NAMED = 6;

/** Says what a new memory starts with. Nothing when the project has written nothing down. */
export function describeFound(paths: string[]): string | undefined {
  if (paths.length === 0) return undefined;
  const places = [...groupBy(paths, (path) => path.split("/")[0])];
  const names = places
    .slice(0, MOST_NAMED)
    .map(([name, files]) => (files.length === 1 ? files[0] : `${count(files.length, "file")} in ${name}/`));
  const others = places.slice(MOST_NAMED).flatMap(([, files]) => files).length;
  if (others > 0) names.push(count(others, "more file"));
  return `Found ${listInWords(names)}, which search reads in place.`;
}
