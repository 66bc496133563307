/** Gathers a body, whatever length was announced for it. Gives undefined as soon as `accepts` refuses the size so far. */
export const collect = async (
  body: AsyncIterable<Uint8Array> | null,
  accepts: (size: number, added: number) => boolean,
): Promise<Buffer | undefined> => {
  const chunks: Array<Uint8Array> = []
  let size = 0
  for await (const chunk of body ?? []) {
    size += chunk.length
    if (!accepts(size, chunk.length)) return undefined
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}
