// In sessionStorage, so that neither outlives the tab on a shared terminal.
const tokenKey = "nl-task.token"
const actorKey = "nl-task.actor"

export const currentToken = (): string => sessionStorage.getItem(tokenKey) ?? ""
export const keepToken = (token: string): void => sessionStorage.setItem(tokenKey, token)

export const lastActor = (): string => sessionStorage.getItem(actorKey) ?? ""
export const keepActor = (actor: string): void => sessionStorage.setItem(actorKey, actor)

export const endSession = (): void => sessionStorage.clear()
