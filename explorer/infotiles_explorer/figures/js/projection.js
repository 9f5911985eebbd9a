// Draws the line, the histograms and the bound at the slider's angle.
const SAME_DEGREES = 0.5

export default ({frames, slider, caption, readings, mark, histograms, classes, named}) => {
  const {angle, bound, counts} = frames.data
  if (angle.length === 0) return
  const away = [...angle].map((each) => Math.abs(each - slider.value))
  const row = away.indexOf(Math.min(...away))
  const {centre: [x, y], reach} = frames.tags[0]
  const [dx, dy] = [Math.cos, Math.sin].map((part) => reach * part(angle[row] * Math.PI / 180))
  mark.data = {angle: [angle[row]], bound: [bound[row]], xs: [[x - dx, x + dx]], ys: [[y - dy, y + dy]], x: [x + dx], y: [y + dy]}

  const {outline, colour} = classes.data
  const bins = counts[row].length / colour.length
  const steps = (index) => [...counts[row]].slice(index * bins, (index + 1) * bins).flatMap((count) => [count, count])
  histograms.data = {outline, colour, heights: colour.map((_, index) => [0, ...steps(index), 0])}

  report(readings[0], `${Math.round(angle[row])}°\nangle of the line`)
  report(readings[1], `${bound[row].toFixed(2)}\nGaussian bound (nats)`)

  const [fisher, best] = named.map(({data}) => ({angle: data.angle[0], bound: data.bound[0]}))
  const reading = (each) => `${Math.round(each.angle)}°, ${each.bound.toFixed(3)} nats`
  const apart = Math.abs(fisher.angle - best.angle)
  const verdict = Math.min(apart, 180 - apart) < SAME_DEGREES
    ? `Fisher's direction (${reading(fisher)}) is also the maximum, as it always is when the classes share one covariance.`
    : `Fisher's direction (${reading(fisher)}) only parts the means. The maximum (${reading(best)}) also uses the difference between the classes' spreads.`
  write(caption,
    `Each point is replaced by its place on the line, which you can drag. At ${Math.round(angle[row])}°, that place tells at most ` +
    `${bound[row].toFixed(3)} nats about the class, if the classes are Gaussian. ${verdict}`)
}
