// Draws the line, the histograms and the bound at the slider's angle.
const SAME_DEGREES = 0.5
const NEARLY = 0.99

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

  report(readings[0], `${bound[row].toFixed(2)} nats\nabout the class, at most`)
  report(readings[1], `${Math.round(angle[row])}°\nangle of the line`)

  const [fisher, best] = named.map(({data}) => ({angle: data.angle[0], bound: data.bound[0]}))
  const apart = (a, b) => Math.min(Math.abs(a - b), 180 - Math.abs(a - b))
  const agree = apart(fisher.angle, best.angle) < SAME_DEGREES
  const verdict = bound[row] >= NEARLY * best.bound ? "No line has a clearly higher bound"
    : `The line at ${Math.round(best.angle)}° has a higher bound`
  const reason = agree ? "with spreads like these, it is enough to part the means, as Fisher's line does"
    : "the best line uses the classes' spreads too, while Fisher's only parts their means"
  write(caption, `${verdict}: ${reason}.`)
}
