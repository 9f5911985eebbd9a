// Prints a matrix's numbers only where its squares have room for them. The hover always tells them.
export default ({chart, labels}) => {
  const view = Bokeh.index.find_one(chart)
  if (!view?.bbox.width) return
  const type = 13 * typeScale(view), count = chart.x_range.end - chart.x_range.start
  labels.visible = view.frame.bbox.width / count > 2.1 * type && view.frame.bbox.height / count > type
}
