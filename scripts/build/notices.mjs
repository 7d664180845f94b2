import { existsSync } from "node:fs";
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
  const { name, version, license, main, homepage, repository } = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
  const files = (await readdir(folder)).filter((file) => LEGAL_FILE.test(file));
  const texts = await Promise.all(files.map(async (file) => (await readFile(join(folder, file), "utf8")).trim()));
  const heading = [
    `${name} ${version}`,
    license && `Licence: ${license}`,
    (homepage ?? repository) && `Source: ${homepage ?? repository.url ?? repository}`,
  ];
  const body = texts.length > 0 ? texts : await termsWithoutFile(folder, main, license);
  const native = name === "onnxruntime-node" ? [await onnxRuntimeNotices(version)] : [];
  return [heading.filter(Boolean).join("\n"), ...body, ...native].join("\n\n");
}

/** For the libraries inside its binary. Microsoft's Python wheel carries them, and its npm package does not. */
async function onnxRuntimeNotices(version) {
  const file = `scripts/build/onnxruntime-${version}-notices.txt`;
  if (!existsSync(file)) throw new Error(`Save onnxruntime/ThirdPartyNotices.txt, from the wheel of onnxruntime ${version} on PyPI, as ${file}.`);
  return (await readFile(file, "utf8")).trim();
}

/** A few packages, ONNX Runtime among them, carry no licence file: only a copyright line in their code or README. */
async function termsWithoutFile(folder, main, license) {
  const texts = await Promise.all([main, "README.md"].map((file) => readFile(join(folder, file), "utf8")));
  const copyright = /Copyright \(c\).*/i.exec(texts.join("\n"))?.[0];
  if (license !== "MIT" || !copyright) throw new Error(`The licence text for ${folder} was not found, so it cannot be shipped.`);
  const mit = await readFile("LICENSE", "utf8");
  return [copyright, mit.slice(mit.indexOf("Permission is hereby granted")).trim()];
}
