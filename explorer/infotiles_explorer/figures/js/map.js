// Fits the dots, thumbnails and names to the room that the map has now, so that none is cut off or covered.
const LINE = 1.2
const PLACES = [1, -1, 2.2, -2.2]

export default ({chart, dots, bar, points, thumbnails, drawn, names, side}) => {
  const view = Bokeh.index.find_one(chart)
  const {x_range, y_range} = chart
  const {width, height} = view?.frame?.bbox ?? {}
  const scale = width / (x_range.end - x_range.start)
  if (!(scale > 0 && scale < Infinity)) return
  const place = ({x, y}, at) => [(x[at] - x_range.start) * scale, (y_range.end - y[at]) * height / (y_range.end - y_range.start)]

  const pictures = thumbnails.data
  const dot = pictures.x.length > 0 ? 6 : Math.min(11, Math.max(6, Math.round(width / 75)))
  if (dots.size.value !== dot) dots.setv({size: {value: dot}}, {sync: false})
  const shrink = Math.min(1, (pictures.gap[0] || Infinity) * scale / side)
  const [wide, high] = ["width", "height"].map((key) => Array.from(pictures[key], (pixels) => pixels * shrink))
  if (drawn.data.image !== pictures.image || drawn.data.width[0] !== wide[0]) {
    drawn.data = {x: pictures.x, y: pictures.y, image: pictures.image, width: wide, height: high}
  }

  // A box is its centre, and half its width and height.
  const boxes = wide.map((_, at) => [...place(pictures, at), wide[at] / 2, high[at] / 2])
  const isFree = ([x, y, across, up]) => y > up && y < height - up && 2 * across < width &&
    boxes.every((box) => Math.abs(box[0] - x) >= box[2] + across || Math.abs(box[1] - y) >= box[3] + up)
  const size = 13 * typeScale(view)
  bar.setv({major_label_text_font_size: `${size}px`}, {sync: false})
  const pen = new OffscreenCanvas(1, 1).getContext("2d")
  pen.font = `${size}px helvetica`
  const fitted = {x: [], y: [], label: [], shift: [], drop: []}
  points.data.label.forEach((label, at) => {
    const [x, y] = place(points.data, at)
    if (!label || x < 0 || x > width) return
    const half = pen.measureText(label).width / 2 + 3
    const middle = Math.min(Math.max(x, half), width - half)
    const box = PLACES.map((times) => [middle, y + times * points.data.drop[at] * size / 12, half, LINE * size / 2]).find(isFree)
    if (!box) return
    boxes.push(box)
    const row = {x: points.data.x[at], y: points.data.y[at], label, shift: middle - x, drop: box[1] - y}
    for (const key in row) fitted[key].push(row[key])
  })
  if (JSON.stringify(fitted) !== JSON.stringify(names.data)) names.data = fitted
}
