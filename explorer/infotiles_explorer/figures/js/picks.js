// Draws the columns' bars after the slider's number of picks.
export default ({frames, slider, bars, floor, caption, readings}) => {
  const all = frames.data
  if (all.floor.length === 0) return
  const size = Math.min(Math.round(slider.value), all.floor.length - 1)
  bars.data = Object.fromEntries(Object.keys(bars.data).map((key) => [key, all[key][size]]))
  floor.data = {floor: [all.floor[size]]}
  write(caption, all.caption[size])
  all.readings[size].forEach((reading, at) => report(readings[at], reading))
}
