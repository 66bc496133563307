import { networkInterfaces } from "node:os"

export const hasOnlyLoopback = () => Object.keys(networkInterfaces()).every((name) => name === "lo")

/** The command, run in a new network namespace that has nothing but loopback. It needs Linux, unshare and ip. */
export const inNamespace = (command: ReadonlyArray<string>) => [
  "unshare",
  "--net",
  // Not mapped to root, as whom PostgreSQL would not run.
  ...(process.getuid?.() === 0 ? [] : ["--map-current-user", "--keep-caps"]),
  "sh",
  "-c",
  'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"',
  "sh",
  ...command,
]
