export { dataFile } from "./data.js";
export { seededIntegers, standardWorkload } from "./workload.js";
