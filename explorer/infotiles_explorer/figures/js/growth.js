// Draws the curves as far as the slider, which holds log10 of the sample size.
export default ({curves, drawn, heads, slider, caption}) => {
  const {sizes, values, colour, label} = curves.data
  if (label.length === 0) return
  const {truth, remark, draws} = curves.tags[0]
  const limit = 10 ** slider.value * (1 + 1e-9)
  const reached = values.map((row, curve) =>
    [...row.keys()].filter((step) => sizes[curve][step] <= limit && !Number.isNaN(row[step])))
  const [xs, ys] = [sizes, values].map((rows) => reached.map((steps, curve) => steps.map((step) => rows[curve][step])))
  drawn.data = {xs, ys, colour, label}
  const [x, y] = [xs, ys].map((rows) => rows.map((row) => row.at(-1) ?? NaN))
  heads.data = {x, y, colour, label}

  const n = Math.max(0, ...x.filter(Number.isFinite))
  const readings = label.flatMap((name, curve) => (x[curve] === n ? [`${y[curve].toFixed(3)} (${name})`] : []))
  write(caption, `The true value is ${truth.toFixed(3)} nats. `
    + `${draws > 1 ? `As a mean of ${draws.toLocaleString("en")} samples, from` : "From one sample's first"} `
    + `${n.toLocaleString("en")} points: ${readings.join(", ")}.${remark}`)
}
