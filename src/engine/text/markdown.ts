export { codeSpan, inline } from "../../platform/markdown";
export { frontMatter, frontMatterOfLines, yamlField } from "./fields";
