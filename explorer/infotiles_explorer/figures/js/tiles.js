// Draws the tiles, the curves and the misses of the slider's size.
const rowsOf = (source, keys, keep) =>
  Object.fromEntries(keys.map((key) => [key, Array.from(source.data[key]).filter((_, row) => keep(row))]))

// On a small plane, a number gives way to any that it would cover. Those of `first` go before the rest.
function badgesOf(shown, plane, first) {
  const view = Bokeh.index.find_one(plane)
  const size = 20 * typeScale(view)
  const [width, height] = view ? [view.frame.bbox.width, view.frame.bbox.height] : [0, 0]
  if (width < size || height < size) return {badge: shown.x.map(() => size), label: shown.number}
  const inside = (at, length) => Math.min(Math.max(at * length, size / 2), length - size / 2)
  const xs = shown.x.map((x) => inside(x / plane.x_range.end, width)), ys = shown.y.map((y) => inside(y, height))
  const kept = new Set()
  for (const row of [...xs.keys()].sort((a, b) => first(shown.number[b]) - first(shown.number[a]))) {
    if ([...kept].every((other) => Math.hypot(xs[row] - xs[other], ys[row] - ys[other]) > 0.85 * size)) kept.add(row)
  }
  return {
    x: xs.map((x) => (x / width) * plane.x_range.end),
    y: ys.map((y) => y / height),
    badge: xs.map((_, row) => (kept.has(row) ? size : 0)),
    label: shown.number.map((number, row) => (kept.has(row) ? number : "")),
  }
}

export default ({slider, plane, bar, frames, reached, tiles, outlines, every, misses, lines, readings}) => {
  const all = frames.data
  if (all.tiles.length === 0) return
  const stop = Math.max(1, Array.from(all.tiles).findLastIndex((size) => size <= slider.value))
  const size = all.tiles[stop]
  const curves = rowsOf(frames, ["tiles", "accuracy", "information"], (row) => row <= stop)
  reached.data = {...curves, dot: curves.tiles.map((each) => (each === size ? 9 : 0))}

  // A colour bar does not inherit the plot's type.
  const type = `${12 * typeScale(Bokeh.index.find_one(plane))}px`
  bar.setv({title_text_font_size: type, major_label_text_font_size: type})

  const [picked, colour] = tiles.tags
  const shown = rowsOf(tiles, Object.keys(tiles.data), (row) => +tiles.data.number[row] <= size)
  const isNewest = (number) => +number === size && stop < all.tiles.length - 1
  const alpha = shown.number.map((number, row) => (isNewest(number) || +number === picked ? 1 : shown.alpha[row]))
  outlines.data = {
    ...shown,
    ...badgesOf(shown, plane, (number) => isNewest(number) || +number === picked),
    alpha,
    ink_alpha: alpha.map((each) => 0.55 + 0.45 * each),
    width: shown.number.map((number) => (isNewest(number) ? 2.5 : 1)),
    ink: shown.number.map((number) => (+number === picked ? colour : "#ffffff")),
  }

  const wrong = rowsOf(every, Object.keys(every.data), (row) => every.data.tiles[row] === size)
  misses.data = {...wrong, halo: wrong.decision.map((each) => (each === every.tags[0] ? 0.35 : 0))}

  report(readings[0], `${size}\n${size === 1 ? "tile" : "tiles"}`)
  write(readings[1][0], `${(100 * all.accuracy[stop]).toFixed(1)}%`)
  write(lines.caption, all.caption[stop])
  write(lines.missed, all.missed[stop])
  write(lines.accuracy, `${(100 * all.accuracy[stop]).toFixed(1)}%`)
  write(lines.information, all.information[stop].toFixed(2))
}
