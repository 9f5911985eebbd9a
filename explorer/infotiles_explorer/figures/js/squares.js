// Fits the names to their squares, and prints the numbers only where there is room. The hover tells both.
const [MARGIN, SMALLEST, LETTER] = [100, 7, 0.58]

export default ({chart, squares, across, down, labels, every, some}) => {
  const view = Bokeh.index.find_one(chart), {x, y, dark, light} = squares.data
  if (!view?.bbox.width || !x.length) return
  const longest = (texts) => Math.max(...Array.from(texts, (text) => Math.min(text.length, 20)))
  // From the outer size, which the names do not change.
  const width = (view.bbox.width - MARGIN) / new Set(x).size, height = (view.bbox.height - MARGIN) / new Set(y).size
  const usual = typeScale(view) > 1 ? 17 : 12
  for (const [axis, room] of [[across, width], [down, height]]) {
    const size = Math.max(SMALLEST, Math.min(usual, Math.floor(room)))
    axis.setv({major_label_text_font_size: `${size}px`, major_label_policy: room < SMALLEST - 0.5 ? some : every})
  }
  across.major_label_orientation = longest(x) * LETTER * usual > width ? "vertical" : "horizontal"
  const hasRoom = width > longest([...dark, ...light]) * LETTER * usual + 4 && height > 1.2 * usual
  for (const label of labels) label.visible = hasRoom
}
