/** The page in `inspector-page/`, which tsup.config.ts bundles into these two strings. */
declare module "ctxengine:inspector-page" {
  export const script: string;
  export const style: string;
}
