import { Command } from "effect/cli"

/** A command's help: a line for the list of commands, any more for its own page, and examples by their captions. */
export const described =
  (summary: string, help: { readonly details?: string; readonly examples: Readonly<Record<string, string>> }) =>
  <Name extends string, Input, Context, E, R>(command: Command.Command<Name, Input, Context, E, R>) =>
    command.pipe(
      Command.withShortDescription(summary),
      Command.withDescription(help.details ? `${summary}. ${help.details}` : summary),
      Command.withExamples(
        Object.entries(help.examples).map(([description, line]) => ({ description, command: `nl-task ${line}` })),
      ),
    )
