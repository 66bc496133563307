/** The Key_Shared subscription on which an owner consumes its callbacks. */
export const callbackSubscription = "nl-task"

export const callbackTopic = (owner: string, { tenant = "public", namespace = "default" } = {}): string =>
  `persistent://${tenant}/${namespace}/nl-task-callback-${owner.toLowerCase()}`
