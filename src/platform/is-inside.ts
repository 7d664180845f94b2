export { isInside } from "./paths";
