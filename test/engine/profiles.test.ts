import { readFileSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { texts, workspace } from "../support/workspace";

const FILE = "memory/.meta/profiles/mine.yaml";
const NOTES = { "memory/a.md": "---\ntags: zebra\n---\nStripes confuse flies.\n" };
const WITH_TAGS = "description: Finds tags\nstructure:\n  type: hybrid\n  fusion: rrf\npre-insert:\n  - extract.metadata\npost-retrieval:\n  - rerank.exact:\n      bonus: 3\n";

test("a workspace's own profile decides what is found, and follows an edit of its file", async () => {
  const place = workspace({ ...NOTES, [FILE]: "structure: hybrid\n" });
  const found = async () => texts(await place.open({ settings: { profile: "Mine" } }), "zebra");
  expect(await found()).toEqual([]);
  place.write({ [FILE]: WITH_TAGS });
  expect(await found()).toEqual(["Stripes confuse flies."]);
});

test.each([
  ["CRLF and a byte-order mark", `\ufeff${WITH_TAGS.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\ufeff${WITH_TAGS}`, "utf16le")],
  ["other spellings", "Structure:\n  Type: Hybrid\npre_insert: Extract.Metadata\npost-retrieval:\n"],
])("a profile saved with %s works", (_, content) => {
  expect(workspace({ ...NOTES, [FILE]: content }).json(["search", "zebra", "--profile", "mine"]).hits).toHaveLength(1);
});

test.each([
  ["", 'The profile must be "key: value" lines, not nothing.'],
  ["structure: [", "It is not valid YAML"],
  ["pre-insert: []", "structure.type is missing. The choices are short_term, key_value, vector, graph, hierarchical, hybrid."],
  ["structure: { type: hybrid, fusion: sum }", 'fusion of structure cannot be "sum". The choices are weighted, rrf.'],
  ["structure: { type: hybrid, k1: high }", 'k1 of structure must be a number from 0 to 10000, not "high".'],
  ["structure: hybrid\nstages: []", 'A key of the profile cannot be "stages". The choices are description, structure, pre-insert,'],
  ["structure: hybrid\npre-retrieval: [constructor]", 'A strategy of pre-retrieval cannot be "constructor". The choices are embedding,'],
  ["structure: hybrid\npost-retrieval:\n  - rerank.exact:\n    bonus: 3", "Indent its options further than its name."],
])("%j is refused with its file and its fault", async (content, message) => {
  const place = workspace({ ...NOTES, [FILE]: content });
  await expect(place.open({ settings: { profile: "mine" } }).then((memory) => memory.status())).resolves.toMatchObject({
    profile: "default",
    warnings: [{ message: expect.stringContaining(`${FILE}: `) }],
  });
  expect((await (await place.open()).profiles()).warnings).toEqual([{ name: "mine", path: FILE, message: expect.stringContaining(message) }]);
});

test("a profile cannot take a built-in name, or come from outside the workspace", async () => {
  const [place, outside] = [workspace({ "memory/.meta/profiles/default.yaml": WITH_TAGS }), workspace({ "p.yaml": WITH_TAGS })];
  symlinkSync(outside.file("p.yaml"), place.file(FILE));
  const { status, stdout } = place.run(["profiles", "--json"]);
  const { profiles, warnings } = JSON.parse(stdout);
  expect([status, workspace({ [FILE]: WITH_TAGS }).run(["profiles"]).status]).toEqual([1, 0]);
  expect(profiles.slice(0, 2)).toMatchObject([{ name: "default", structure: "hybrid", active: true }, { name: "nanobot", active: false }]);
  expect(warnings.map(({ message }) => message)).toEqual([expect.stringContaining("built-in"), expect.stringContaining("leads out")]);
  expect(place.run(["search", "a", "--profile", "../p"])).toMatchObject({ status: 2, stderr: expect.stringContaining("mem0g, secom, mine") });
});

test("the manifest's schema offers each strategy with its options", () => {
  const [{ url }] = JSON.parse(readFileSync("package.json", "utf8")).contributes.yamlValidation;
  const [names, withOptions] = JSON.parse(readFileSync(url, "utf8")).properties["post-retrieval"].anyOf[0].items.anyOf;
  expect(names.enum).toContain("filter.top_k");
  expect(withOptions.properties["rerank.exact"].properties.bonus).toMatchObject({ type: "number", default: 2 });
});
