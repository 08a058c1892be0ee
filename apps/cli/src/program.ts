import { Command } from "commander";
import { COMMANDS } from "./commands/index.ts";
import { namingFile } from "./refusal-of.ts";
import { reportFailure } from "./terminal/failure.ts";
import { VERSION } from "./version.ts";

/** The command, with the arguments that follow its name. */
export async function runProgram(args: string[]): Promise<void> {
  const program = new Command("gridtrace")
    .description("Record a CUDA program's kernels, see where the GPU's time went, and learn what to change.")
    .version(VERSION)
    .showHelpAfterError("Add --help to see the flags.")
    .exitOverride();
  const needed = Object.hasOwn(COMMANDS, args[0]) ? [COMMANDS[args[0]]] : Object.values(COMMANDS);
  for (const command of needed) program.addCommand((await command()).copyInheritedSettings(program));

  // A reader such as `head` may close the pipe early. That is no failure, and must not hide one either.
  process.stdout.on("error", (error: NodeJS.ErrnoException) =>
    process.exit(error.code === "EPIPE" ? process.exitCode : reportFailure(namingFile(error, () => "stdout"))),
  );
  // There is nowhere to report that stderr has gone, and the work goes on without it.
  process.stderr.on("error", () => {});

  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = reportFailure(error);
  }
}
