import { ThemeIcon } from "@mantine/core"
import type { LucideIcon } from "lucide-react"

export const RowIcon = ({ icon: Icon, color }: { icon: LucideIcon; color: string }) => (
  <ThemeIcon variant="light" color={color} size={32}>
    <Icon size="1rem" />
  </ThemeIcon>
)
