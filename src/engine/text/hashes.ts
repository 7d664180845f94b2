export * from "../../platform/hashes";
