import { useLocalStorage } from "@mantine/hooks"
import { createContext, type ReactNode, use, useEffect } from "react"
import { phrases as enPhrases } from "./en/phrases.ts"
import { vocabulary as enVocabulary } from "./en/vocabulary.ts"
import { formatsOf } from "./format.ts"
import { phrases as zhPhrases } from "./zh/phrases.ts"
import { vocabulary as zhVocabulary } from "./zh/vocabulary.ts"

const en = { ...enVocabulary, ...enPhrases, format: formatsOf("en", enPhrases.unit) }
const zh: Texts = { ...zhVocabulary, ...zhPhrases, format: formatsOf("zh-CN", zhPhrases.unit) }
export type Texts = typeof en

const browserLanguage = navigator.languages.find((tag) => /^(en|zh)\b/.test(tag))?.startsWith("zh") ? "zh-CN" : "en"

const Language = createContext({ texts: en, switchLanguage: () => {} })

export const LanguageProvider = ({ children }: { children: ReactNode }) => {
  const [chosen, choose] = useLocalStorage<string>({ key: "nl-task.language", getInitialValueInEffect: false })
  const isChinese = (chosen ?? browserLanguage) === "zh-CN"
  useEffect(() => document.documentElement.setAttribute("lang", isChinese ? "zh-CN" : "en"), [isChinese])
  const switchLanguage = () => choose(isChinese ? "en" : "zh-CN")
  return <Language value={{ texts: isChinese ? zh : en, switchLanguage }}>{children}</Language>
}

export const useTexts = (): Texts => use(Language).texts
export const useSwitchLanguage = () => use(Language).switchLanguage
