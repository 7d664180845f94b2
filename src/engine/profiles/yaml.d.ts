/** The build turns YAML into JSON. */
declare module "*.yaml" {
  const data: unknown;
  export default data;
}
