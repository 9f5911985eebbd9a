// Draws two sets under the partition that the slider names, and the mean of the distances up to it.
const BETWEEN_IMAGES = 1.06

export default ({steps, layers, slider, reading, axes, ranges, colours, points, planes, cuts, bars, means}) => {
  const count = steps.data.distance.length
  if (count === 0) return
  const at = Math.min(Math.max(Math.round(slider.value), 1), count) - 1
  const step = Object.fromEntries(Object.entries(steps.data).map(([key, column]) => [key, column[at]]))
  const {first, second, label} = layers.data
  const isImage = first[0]?.dimension === 2
  // The two sources of a new pair arrive one after the other.
  if ((isImage ? step.channel : Math.max(step.across, step.up)) >= first.length) return

  let limits, lines
  if (isImage) {
    points.data = {x: [], y: [], colour: []}
    planes.data = {image: [first[step.channel], second[step.channel]], x: [0, BETWEEN_IMAGES]}
    limits = [[0, 1 + BETWEEN_IMAGES], [0, 1]]
    lines = [0, BETWEEN_IMAGES].flatMap((left) => [
      ...step.x_cuts.map((x) => [left + x, 0, left + x, 1]),
      ...step.y_cuts.map((y) => [left, 1 - y, left + 1, 1 - y]),
    ])
  } else {
    const [x, y] = [step.across, step.up].map((axis) => [...first.at(axis), ...second.at(axis)])
    planes.data = {image: [], x: []}
    points.data = {x, y, colour: x.map((_, index) => colours[index < first[0].length ? 0 : 1])}
    limits = [x, y].map((values) => {
      const [low, high] = [Math.min(...values), Math.max(...values)]
      const margin = (high - low) / 20 || 1
      return [low - margin, high + margin]
    })
    const [[left, right], [bottom, top]] = limits
    lines = [...step.x_cuts.map((x) => [x, bottom, x, top]), ...step.y_cuts.map((y) => [left, y, right, y])]
    axes[0].setv({axis_label: label.at(step.across)}, {sync: false})
    axes[1].setv({axis_label: label.at(step.up)}, {sync: false})
  }
  if (isImage) {
    // Pixels stay square, whatever room the plot has.
    const {width, height} = Bokeh.index.find_one(axes[0])?.parent.frame.bbox ?? {}
    const [[, wide]] = limits
    const [rows, columns] = first[0].shape
    const excess = width / height * rows / columns / wide || 1
    limits = excess > 1
      ? [[wide * (1 - excess) / 2, wide * (1 + excess) / 2], [0, 1]]
      : [[0, wide], [(1 - 1 / excess) / 2, (1 + 1 / excess) / 2]]
  }
  limits.forEach(([start, end], axis) => ranges[axis].setv({start, end}))
  cuts.data = Object.fromEntries(["x0", "y0", "x1", "y1"].map((key, index) => [key, lines.map((line) => line[index])]))

  bars.data = {x: [...step.first.keys()], first: step.first, second: step.second.map((share) => -share)}
  const merged = step.cells > step.first.length ? ", merged" : ""
  const cells = step.cells === 1 ? "One cell in use" : `${step.cells.toLocaleString("en")} cells in use`
  axes[2].setv({axis_label: cells + merged}, {sync: false})
  const [distance, mean] = [steps.data.distance, steps.data.mean].map((column) => column.slice(0, at + 1))
  means.data = {x: Array.from(distance, (_, index) => index + 1), distance, mean}
  write(reading, `Under this partition they are ${step.distance.toFixed(3)} apart. `
    + `The mean of ${at + 1 === count ? "all" : "the first"} ${at + 1} is ${step.mean.toFixed(3)}.`)
}
