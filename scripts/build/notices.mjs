import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(licen[cs]e|copying|notice)/i;

/** The licences of the packages that have code in the bundles, and of no others. */
export async function thirdPartyNotices(metafiles) {
  const folders = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.entries(inputs))
    .flatMap(([path, { bytesInOutput }]) => (bytesInOutput > 0 && PACKAGE_FOLDER.exec(path)?.[0]) || []);
  const notices = await Promise.all([...new Set(folders)].map(noticeOf));
  return `${["Workspace Memory includes the following software.", ...new Set(notices.sort())].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}

async function noticeOf(folder) {
  const { name, version, license, author, homepage, repository } = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
  const files = (await readdir(folder)).filter((file) => LEGAL_FILE.test(file));
  if (!license && files.length === 0) throw new Error(`${name} states no licence, so it cannot be shipped.`);
  const texts = await Promise.all(files.map(async (file) => (await readFile(join(folder, file), "utf8")).trim()));
  const heading = [
    `${name} ${version}`,
    license && `Licence: ${license}`,
    author && `Author: ${author.name ?? author}`,
    (homepage ?? repository) && `Source: ${homepage ?? repository.url ?? repository}`,
  ];
  const body = texts.length > 0 ? texts : ["The package carries no licence file. Its terms and notices are with its source."];
  return [heading.filter(Boolean).join("\n"), ...body].join("\n\n");
}
