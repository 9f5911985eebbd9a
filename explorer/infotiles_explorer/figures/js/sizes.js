// Draws the curves of the slider's training size.
export default ({frames, slider, caption, readings, curves, marks}) => {
  const all = frames.data
  if (all.n.length === 0) return
  const row = Math.min(Math.round(slider.value), all.n.length - 1)
  curves.data = Object.fromEntries(Object.keys(curves.data).map((key) => [key, all[key][row]]))
  marks.data = Object.fromEntries(Object.keys(marks.data).map((key) => [key, [all[key][row]]]))

  const percent = (share) => `${(100 * share).toFixed(1)}%`
  const count = (size) => `${size.toLocaleString("en")} ${frames.tags[0].slice(0, size === 1 ? -1 : undefined)}`
  const [most, error, bayes] = ["size", "error", "bayes"].map((key) => all[key][row].at(-1))
  report(readings[0], `${all.best[row].toLocaleString("en")}\nbest size`)
  report(readings[1], `${percent(all.least[row])}\nerror at that size`)
  report(readings[2], `${percent(error)}\nerror with all ${most.toLocaleString("en")}`)
  const beyond = all.best[row] === most
    ? `That is all there are, and the least possible error (Bayes) is ${percent(bayes)}.`
    : `With all ${count(most)} it gets ${percent(error)} wrong, although the least possible error (Bayes) is then ${percent(bayes)}: the rest is the cost of learning from a finite sample.`
  write(caption,
    `Learned from ${all.n[row].toLocaleString("en")} points per class, the rule does best with ${count(all.best[row])}, ` +
    `and gets ${percent(all.least[row])} wrong. ${beyond} Cross-validation, which sees only the training set, typically picks ${count(all.picked[row])}. ` +
    "The bound (dashed) comes from how far the learned classes are from the true ones; it is loose, but it never fails.")
}
