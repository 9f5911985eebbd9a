// Draws the curves of the slider's training size.
const CLEARLY = 0.005

export default ({frames, slider, caption, readings, curves, marks}) => {
  const all = frames.data
  if (all.n.length === 0) return
  const row = Math.min(Math.round(slider.value), all.n.length - 1)
  curves.data = Object.fromEntries(Object.keys(curves.data).map((key) => [key, all[key][row]]))
  marks.data = Object.fromEntries(Object.keys(marks.data).map((key) => [key, [all[key][row]]]))

  const percent = (share) => `${(100 * share).toFixed(1)}%`
  const [unit] = frames.tags
  const [most, error] = ["size", "error"].map((key) => all[key][row].at(-1))
  const [best, every, n] = [all.best[row], most, all.n[row]].map((count) => count.toLocaleString("en"))
  report(readings[0], `${best}\n${all.best[row] === 1 ? `${unit.slice(0, -1)} does` : `${unit} do`} best`)
  report(readings[1], `${percent(all.least[row])}\nwrong with ${best}`)
  report(readings[2], `${percent(error)}\nwrong with all ${every}`)
  const verdict = error - all.least[row] < CLEARLY
    ? `keeping all the ${unit} does little or no harm`
    : `more ${unit} bring more to learn than they tell, so keeping them all does worse`
  write(caption, `When the rule learns from ${n} points per class, ${verdict}.`)
}
