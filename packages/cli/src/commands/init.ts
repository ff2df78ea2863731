import type { Command } from "commander";

export function registerInit(program: Command): void {
  program
    .command("init")
    .description("write a package with one stage, which runs in a ctxengine host and in OpenClaw")
    .argument("<name>", "the package's name, or a folder that ends in it")
    .option(
      "--packages <folder>",
      "a folder with tarballs of the @ctxengine packages (default: the one that this command was installed from, or else your registry)",
    )
    .action(async (name: string, options: { packages?: string }) => {
      const { defaultTarballs, scaffold } = await import("../init/scaffold.js");
      const packages = options.packages ?? (await defaultTarballs());
      const folder = await scaffold(name, { packages });
      console.log(
        `Wrote ${folder}. Next, in that folder:\n\n  npm install\n  npm run build\n  npm test\n\nThe stage is in src/index.ts.`,
      );
      if (!packages)
        console.log("The @ctxengine packages come from your registry. For tarballs, use --packages.");
    });
}
