// Draws the curves as far as the slider, which holds log10 of the sample size, and says where they stand.
const nats = (value) => (Number.isFinite(value) ? `${value.toFixed(3).replace("-", "−")} nats` : "none")

function verdict(errors) {
  if (errors.length === 0) return "no curve has a value"
  const off = ({error}) => (Math.abs(error) < 5e-4 ? "on the mark" : `${nats(Math.abs(error))} too ${error > 0 ? "high" : "low"}`)
  const [nearest, next] = errors.toSorted((a, b) => Math.abs(a.error) - Math.abs(b.error))
  if (!next) return `${nearest.name} is ${off(nearest)}`
  const isTied = Math.abs(next.error) - Math.abs(nearest.error) < 1e-9
  return `${isTied ? "no curve is nearer the true value than" : "the nearest to the true value is"} ${nearest.name}, ${off(nearest)}`
}

export default ({curves, drawn, heads, slider, caption, readout}) => {
  const {sizes, values, colour, dash, label} = curves.data
  if (label.length === 0) return
  const {truth, remark, draws, featured} = curves.tags[0]
  const limit = 10 ** slider.value * (1 + 1e-9)
  const reached = values.map((row, curve) =>
    [...row.keys()].filter((step) => sizes[curve][step] <= limit && !Number.isNaN(row[step])))
  const [xs, ys] = [sizes, values].map((rows) => reached.map((steps, curve) => steps.map((step) => rows[curve][step])))
  drawn.data = {xs, ys, colour, dash, label}
  const [x, y] = [xs, ys].map((rows) => rows.map((row) => row.at(-1) ?? NaN))
  heads.data = {x, y, colour, label}

  featured.forEach((curve, at) => readout[at] && write(readout[at], nats(y[curve])))
  const n = Math.max(0, ...x.filter(Number.isFinite))
  const errors = label.flatMap((name, curve) => (x[curve] === n ? [{name, error: y[curve] - truth}] : []))
  const source = draws > 1 ? `As a mean of ${draws.toLocaleString("en")} samples of` : "From one sample's first"
  write(caption, `${source} ${n.toLocaleString("en")} points, ${verdict(errors)}.${remark}`)
}
