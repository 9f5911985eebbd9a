// Slants an axis's names where they would not fit side by side.
const LETTER_PIXELS = 7

export default ({axis}) => {
  const view = Bokeh.index.find_one(axis)?.parent
  const {places, names} = axis.formatter.args ?? {}
  if (!view || !places) return
  const widths = names.map((name) => LETTER_PIXELS * typeScale(view) * Math.max(...name.split("\n").map((line) => line.length + 1)))
  // By the whole plot's width, which slanting does not change.
  const span = 0.65 * view.bbox.width
  const isCrowded = places.some((place, at) => at > 0 && span * Math.abs(place - places[at - 1]) < (widths[at] + widths[at - 1]) / 2)
  axis.setv({major_label_orientation: isCrowded ? 0.7 : "horizontal"}, {sync: false})
}
