/** For what depends on the second alone, such as a date in a zone, which costs more to format than a command to decide. */
export const perSecond = (format: (now: number) => string): ((now: number) => string) => {
  let last = { second: NaN, text: "" }
  return (now) => {
    const second = Math.floor(now / 1000)
    if (second !== last.second) last = { second, text: format(now) }
    return last.text
  }
}
