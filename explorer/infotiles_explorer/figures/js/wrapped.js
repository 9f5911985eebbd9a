// A legend that wraps after the first layout pushes the lower axis out of its plot, until the next one.
const SETTLED_MS = 300

export default (_, chart) => {
  setTimeout(() => {
    const view = Bokeh.index.find_one(chart)
    const isCut = view && chart.below.some((axis) => Bokeh.index.find_one(axis)?.bbox.bottom > view.bbox.height + 1)
    if (isCut) view.invalidate_layout()
  }, SETTLED_MS)
}
