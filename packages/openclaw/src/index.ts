export { loadOpenClawPlugin, type OpenClawPlugin, type OpenClawPluginOptions } from "./load.js";
export { isOpenClawPlugin } from "./package/locate.js";
