// The tags of the x range hold the limits of the whole picture. "Zoom in" keeps the right end, where the curves meet.
const KEPT = 0.6
const NARROWEST = 1.5

// The least and the most that the shapes reach between two values of x, where they cross those included.
function reach(shapes, from, to) {
  const heights = shapes.flatMap(({data}) => [...data.xs].flatMap((xs, row) => [...xs].flatMap((x, at) => {
    const y = data.ys[row][at], next = xs[at + 1]
    const crossings = [from, to].filter((edge) => (x - edge) * (next - edge) < 0)
      .map((edge) => y + (data.ys[row][at + 1] - y) * Math.log(edge / x) / Math.log(next / x))
    return from <= x && x <= to ? [y, ...crossings] : crossings
  })))
  return [Math.min(...heights), Math.max(...heights)]
}

export default ({chart, box, shapes, closer}, event) => {
  const {x_range: x, y_range: y} = chart
  const frame = (left, right, bottom, top) => {
    x.setv({start: left, end: right})
    y.setv({start: bottom, end: top})
  }
  if (event === chart) {
    // Without the buttons there would be no sign of a way back.
    box.active = chart.document.get_model_by_id(closer) !== null && matchMedia("(pointer: fine)").matches
  } else if (event.origin?.id !== closer) {
    if (x.tags.length) frame(...x.tags)
  } else if (x.end / x.start > NARROWEST) {
    const left = x.end * (x.start / x.end) ** KEPT, [low, high] = reach(shapes, left, x.end)
    const room = 0.06 * (high - low)
    frame(left, x.end, ...room > 0 ? [low - room, high + room] : [y.start, y.end])
  }
}
