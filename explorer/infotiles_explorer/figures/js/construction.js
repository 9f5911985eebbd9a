// Draws the boxes that are cells at the slider's step, or at λ for a pruned tree, and the sum of their terms.
const DAY = 864e5

// A cell's extent along one axis, in words for the hover. Cells at the picture's edge reach beyond it.
function extents({low, high, lanes, dated, clocked}) {
  const span = high - low, digits = Math.min(15, 4 + Math.ceil(Math.log10(Math.max(-low, high) / span)))
  const length = span > 60 * DAY ? 10 : span > DAY / 24 ? 16 : span > 6e4 ? 19 : 23
  const clock = (seconds) => `${seconds < 0 ? "−" : ""}${Math.floor(Math.abs(seconds) / 3600)}${new Date(1000 * Math.abs(seconds)).toISOString().slice(13, 19)}`
  const written = (value) => clocked ? clock(Math.round(value)) :
    dated ? new Date(value).toISOString().slice(0, length).replace("T", " ") : String(Number(value.toPrecision(Math.max(3, digits))))
  return (from, to) => {
    if (lanes.length && to - from === 1) return lanes[from + 0.5]
    if (from <= low) return to >= high ? "any" : `up to ${written(to)}`
    return to >= high ? `${dated ? "after" : "above"} ${written(from)}` : `${written(from)} to ${written(to)}`
  }
}

export default ({boxes, cells, slider, lam, heading, faint}) => {
  const {born, ended} = boxes.data
  if (born.length === 0) return
  const {method, truth, lambdas, leads, axes: [x, y]} = boxes.tags[0]
  const wanted = lambdas === null ? slider.value : lambdas.findIndex((least) => least <= 10 ** lam.value)
  const step = Math.min(wanted, ended.reduce((a, b) => Math.max(a, b)) - 1)
  const rows = [...born.keys()].filter((row) => born[row] <= step && step < ended[row])
  const [left, right, bottom, top, term, count] =
    ["left", "right", "bottom", "top", "term", "count"].map((key) => rows.map((row) => boxes.data[key][row]))
  // A term is spread over its cell, so that a vast, nearly empty one is pale.
  const shade = term.map((nats, at) => {
    const share = (right[at] - left[at]) / (x.high - x.low) * (top[at] - bottom[at]) / (y.high - y.low)
    return share > 0 ? Math.asinh(nats / share / faint) : 0
  })
  const [across, up] = [[extents(x), left, right], [extents(y), bottom, top]]
    .map(([words, from, to]) => from.map((start, at) => words(start, to[at])))
  cells.data = {left, right, bottom, top, term, count, shade, across, up}

  const sum = `${Math.max(0, term.reduce((a, b) => a + b, 0)).toFixed(3)} nats`
  const size = `${rows.length.toLocaleString("en")} cell${rows.length > 1 ? "s" : ""}`
  const beside = truth === null ? "" : `; true value ${truth.toFixed(3)}`
  write(heading, leads ? `${sum}\n${method}: ${size}${beside}` : `${method}: ${size}\nTheir sum, ${sum}, is not the value to quote.`)
}
