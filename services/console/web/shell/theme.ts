import { createTheme, type CSSVariablesResolver } from "@mantine/core"

const fontFamily = 'Inter, "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", system-ui, sans-serif'

export const theme = createTheme({
  fontFamily,
  headings: { fontFamily, fontWeight: "650" },
  primaryColor: "indigo",
  primaryShade: { light: 8, dark: 8 },
  defaultRadius: "md",
  respectReducedMotion: true,
  cursorType: "pointer",
  colors: {
    dark: [
      "#e3e8f2",
      "#c0c8d8",
      "#9aa5bb",
      "#6d7890",
      "#323c52",
      "#273044",
      "#1d2537",
      "#151c2c",
      "#0d1320",
      "#090d17",
    ],
  },
  components: {
    Badge: { defaultProps: { variant: "light", radius: "sm", tt: "none", fw: 600, lts: 0 } },
    Modal: { defaultProps: { centered: true, radius: "lg", padding: "lg", overlayProps: { blur: 2 } } },
  },
})

const tinted = ["gray", "red", "orange", "yellow", "teal", "cyan", "blue", "indigo", "violet"]

/** Bright text on a faint wash, since the library's solid shades are hard to tell apart across a room. */
const darkTint = (color: string) => {
  const name = `--mantine-color-${color}`
  const wash = (percent: number) => `color-mix(in srgb, var(${name}-6) ${percent}%, transparent)`
  return [
    [`${name}-light`, wash(18)],
    [`${name}-light-hover`, wash(26)],
    [`${name}-light-color`, `var(${name}-3)`],
  ]
}

/** On light ground, text is darker than the library's, for a contrast of 4.5 to 1. */
export const colorsOf: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--mantine-color-text": "#172033",
    "--mantine-color-dimmed": "#5b6578",
    "--mantine-color-red-text": "#c92a2a",
    "--mantine-color-red-light-color": "#a61e1e",
    "--mantine-color-orange-light-color": "#9a3412",
    "--mantine-color-yellow-light-color": "#7c4a03",
    "--mantine-color-teal-light-color": "#066649",
    "--mantine-color-cyan-light-color": "#095c6b",
  },
  dark: Object.fromEntries(tinted.flatMap(darkTint)),
})
