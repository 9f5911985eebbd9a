// Draws the boxes that are cells at the slider's step, or at λ for a pruned tree, and the sum of their terms.
export default ({boxes, cells, slider, lam, heading}) => {
  const {born, ended, term} = boxes.data
  if (born.length === 0) return
  const {method, truth, lambdas} = boxes.tags[0]
  const wanted = lambdas === null ? slider.value : lambdas.findIndex((least) => least <= 10 ** lam.value)
  const step = Math.min(wanted, ended.reduce((a, b) => Math.max(a, b)) - 1)
  const rows = [...born.keys()].filter((row) => born[row] <= step && step < ended[row])
  cells.data = Object.fromEntries(
    Object.keys(cells.data).map((key) => [key, rows.map((row) => boxes.data[key][row])]))
  const estimate = Math.max(0, rows.reduce((sum, row) => sum + term[row], 0))
  const beside = truth === null ? "" : ` (true value ${truth.toFixed(3)})`
  write(heading, `${method}: ${estimate.toFixed(3)} nats${beside}, ${rows.length} cell${rows.length > 1 ? "s" : ""}`)
}
