export const isExecutable = Bun.isStandaloneExecutable

export const programFlag = "--demo-program"

const self = isExecutable ? [process.execPath] : [process.execPath, ...process.execArgv, Bun.main]

/** A package has no source files to run, so it starts itself again as the program. */
export const commandOf = (main: string): ReadonlyArray<string> => [...self, programFlag, main]
