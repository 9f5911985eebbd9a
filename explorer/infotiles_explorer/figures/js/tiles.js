// Draws the tiles, the curves and the misses of the slider's size.
const rowsOf = (source, keys, keep) =>
  Object.fromEntries(keys.map((key) => [key, Array.from(source.data[key]).filter((_, row) => keep(row))]))

export default ({slider, frames, reached, tiles, outlines, every, misses, lines, readings}) => {
  const all = frames.data
  if (all.tiles.length === 0) return
  const stop = Math.max(1, Array.from(all.tiles).findLastIndex((size) => size <= slider.value))
  const size = all.tiles[stop]
  const curves = rowsOf(frames, ["tiles", "accuracy", "information"], (row) => row <= stop)
  reached.data = {...curves, dot: curves.tiles.map((each) => (each === size ? 9 : 0))}

  const [picked, colour] = tiles.tags
  const shown = rowsOf(tiles, Object.keys(tiles.data), (row) => +tiles.data.number[row] <= size)
  const isNewest = (number) => +number === size && stop < all.tiles.length - 1
  const alpha = shown.number.map((number, row) => (isNewest(number) || +number === picked ? 1 : shown.alpha[row]))
  outlines.data = {
    ...shown,
    alpha,
    ink_alpha: alpha.map((each) => 0.55 + 0.45 * each),
    width: shown.number.map((number) => (isNewest(number) ? 2.5 : 1)),
    ink: shown.number.map((number) => (+number === picked ? colour : "#ffffff")),
  }

  const wrong = rowsOf(every, Object.keys(every.data), (row) => every.data.tiles[row] === size)
  misses.data = {...wrong, halo: wrong.decision.map((each) => (each === every.tags[0] ? 0.35 : 0))}

  report(readings[0], `${size}\n${size === 1 ? "tile" : "tiles"}`)
  report(readings[1], `${(100 * all.accuracy[stop]).toFixed(1)}%\nheld-out accuracy`)
  write(lines.caption, all.caption[stop])
  write(lines.missed, all.missed[stop])
  write(lines.accuracy, `${(100 * all.accuracy[stop]).toFixed(1)}%`)
  write(lines.information, all.information[stop].toFixed(2))
}
