// Gives a legend as many columns as the plot has room for.
const COLUMN_PIXELS = 135

export default ({legend, most}, chart) => {
  const ncols = Math.max(1, Math.min(most, Math.floor(chart.inner_width / COLUMN_PIXELS)))
  legend.setv({ncols}, {sync: false})
}
