// Draws the regions of the tree that the slider's α selects.
const CLEARLY = 0.005

export default ({frames, slider, caption, readings, nodes, regions, mark}) => {
  const {alpha, leaves, training_error, test_error} = frames.data
  if (alpha.length === 0) return
  const tree = alpha.findLastIndex((least) => least <= 10 ** slider.value)
  const {from, until} = nodes.data
  const rows = [...from.keys()].filter((row) => from[row] <= tree && tree < until[row])
  regions.data = Object.fromEntries(Object.keys(regions.data).map((key) => [key, rows.map((row) => nodes.data[key][row])]))
  mark.data = Object.fromEntries(Object.keys(mark.data).map((key) => [key, [frames.data[key][tree]]]))

  const percent = (share) => `${(100 * share).toFixed(1)}%`
  const count = (size) => `${size.toLocaleString("en")} region${size > 1 ? "s" : ""}`
  report(readings[0], count(leaves[tree]).replace(" ", "\n"))
  report(readings[1], `${percent(training_error[tree])}\ntraining error`)
  report(readings[2], Number.isNaN(test_error[tree]) ? "" : `${percent(test_error[tree])}\ntest error`)
  let text = `Each region takes the colour of its commonest class, and must pay α to stay. With ${count(leaves[tree])}, ` +
    `the tree gets ${percent(training_error[tree])} of its training points wrong`
  const best = test_error.lastIndexOf(Math.min(...test_error))
  if (best >= 0) {
    const verdict = test_error[tree] - test_error[best] < CLEARLY
      ? "No tree on the path does clearly better on them"
      : `A ${tree < best ? "smaller" : "larger"} tree, of ${count(leaves[best])}, does best on them (${percent(test_error[best])})` +
        (tree < best ? ": the extra regions fit chance" : "")
    text += `, and ${percent(test_error[tree])} of test points that it never saw. ${verdict}`
  }
  write(caption, `${text}.`)
}
