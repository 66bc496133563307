import type { phrases } from "./en/phrases.ts"

const unitSeconds = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
] as const

/** Numbers, times and durations in one language. Times are in the browser's zone, on a 24-hour clock. */
export const formatsOf = (locale: string, units: typeof phrases.unit) => {
  const numbers = new Intl.NumberFormat(locale)
  const times = (options: Intl.DateTimeFormatOptions) => {
    const format = new Intl.DateTimeFormat(locale, { ...options, hourCycle: "h23" })
    return (date: Date | number | undefined) => (date === undefined ? "" : format.format(date))
  }

  /** The largest unit, and the next one while that still matters: "3 min 20 s", but "25 min". */
  const duration = (seconds: number): string => {
    if (seconds > 0 && seconds < 10) return `${Number(seconds.toPrecision(2))} ${units.second}`
    const whole = Math.max(0, Math.round(seconds))
    const [large, small] = unitSeconds.filter(([, size]) => size <= Math.max(whole, 1))
    if (!large) return ""
    const count = Math.floor(whole / large[1])
    const rest = small && count < 10 ? Math.floor((whole % large[1]) / small[1]) : 0
    return `${count} ${units[large[0]]}${small && rest > 0 ? ` ${rest} ${units[small[0]]}` : ""}`
  }

  return {
    count: (count: number) => numbers.format(count),
    minute: times({ timeStyle: "short" }),
    time: times({ timeStyle: "medium" }),
    dateTime: times({ dateStyle: "medium", timeStyle: "medium" }),
    duration,
    age: (since: Date | undefined, now: Date) => (since ? duration(Math.floor((+now - +since) / 1000)) : ""),
  }
}
