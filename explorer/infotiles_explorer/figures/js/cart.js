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
  report(readings[0], `${leaves[tree].toLocaleString("en")}\nregion${leaves[tree] > 1 ? "s" : ""}`)
  report(readings[1], `${percent(training_error[tree])}\ntraining error`)
  report(readings[2], Number.isNaN(test_error[tree]) ? "" : `${percent(test_error[tree])}\ntest error, on new points`)
  const count = (row) => `${leaves[row].toLocaleString("en")} region${leaves[row] > 1 ? "s" : ""}`
  const best = test_error.lastIndexOf(Math.min(...test_error))
  const verdict = best < 0 ? "names the commonest class in each"
    : test_error.at(-1) - test_error[best] < 2 * CLEARLY ? "has nothing to find: no tree does clearly better on new points than one region"
    : test_error[tree] - test_error[best] < CLEARLY ? "does about as well on new points as any of these trees"
    : tree < best ? `has learned accidents of its training points: one with ${count(best)} does better on new ones`
    : `is too simple: one with ${count(best)} does better on new points`
  write(caption, `With ${count(tree)}, the tree ${verdict}.`)
}
