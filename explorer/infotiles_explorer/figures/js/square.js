// Tells a plot's styles what its axes and colour bar take, so that they can keep its frame square.
export default ({bar}, chart) => {
  const view = Bokeh.index.find_one(chart)
  if (!view || !(chart.inner_width > 0)) return
  // A colour bar's text is deaf to the page's size of type.
  const size = `${Math.round(12 * typeScale(view))}px`
  if (bar.major_label_text_font_size !== size) {
    bar.setv({major_label_text_font_size: size, title_text_font_size: size})
    view.invalidate_layout()
  }
  const wider = chart.outer_width - chart.inner_width - (chart.outer_height - chart.inner_height)
  // Sizes are rounded, and following each pixel could go on for ever.
  if (!(Math.abs(parseFloat(view.el.style.getPropertyValue("--wider")) - wider) <= 1)) {
    view.el.style.setProperty("--wider", `${wider}px`)
    // Bokeh overlooks a change of size that comes with its first layout.
    requestAnimationFrame(() => view.invalidate_layout())
  }
}
