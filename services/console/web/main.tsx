import "@mantine/core/styles.css"
import "@mantine/charts/styles.css"
import "./console.css"
import { MantineProvider } from "@mantine/core"
import { createRoot } from "react-dom/client"
import { App } from "./shell/app.tsx"
import { colorsOf, theme } from "./shell/theme.ts"
import { LanguageProvider } from "./text/language.tsx"

const nonce = document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")?.nonce ?? ""
// The scroll lock of dialogs looks for the nonce under this name.
Object.assign(globalThis, { __webpack_nonce__: nonce })

createRoot(document.getElementById("root") ?? document.body).render(
  <MantineProvider theme={theme} cssVariablesResolver={colorsOf} defaultColorScheme="auto" getStyleNonce={() => nonce}>
    <LanguageProvider>
      <App />
    </LanguageProvider>
  </MantineProvider>,
)
