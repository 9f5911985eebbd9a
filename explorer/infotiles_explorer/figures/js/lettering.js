// A glyph's text takes no size from the page, not even in em.
export default ({glyph}, chart) => {
  const size = `${13 * typeScale(Bokeh.index.find_one(chart))}px`
  if (glyph.text_font_size.value !== size) glyph.setv({text_font_size: {value: size}}, {sync: false})
}
