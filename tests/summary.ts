const childrenOf = (node: Bun.XML.Node) =>
  node.children.filter((child): child is Bun.XML.Node => typeof child === "object" && "name" in child)

const casesOf = (node: Bun.XML.Node): Array<Bun.XML.Node> =>
  node.name === "testcase" ? [node] : childrenOf(node).flatMap(casesOf)

/** The skipped suites of a JUnit report, whose names carry the reason, and then the counts. */
export const summaryOf = (junit: string): string => {
  const cases = casesOf(Bun.XML.parse(junit, { compact: false }))
  const marked = (name: string) => cases.filter((each) => childrenOf(each).some((child) => child.name === name))
  const [failed, skipped] = [marked("failure"), marked("skipped")]
  const suites = Map.groupBy(
    skipped,
    ({ attributes }) => `${attributes.file}: ${attributes.classname || attributes.name}`,
  )
  return [
    ...Array.from(suites, ([suite, { length }]) => `Skipped ${length} in ${suite}`),
    `${cases.length - failed.length - skipped.length} passed, ${failed.length} failed, ${skipped.length} skipped`,
  ].join("\n")
}
