// Draws the columns' bars after the slider's number of picks, for as many columns as there is room.
const ROW_PIXELS = 15

export default ({frames, slider, bars, floor, caption, readings, axis, rows}) => {
  const all = frames.data
  if (all.floor.length === 0) return
  const size = Math.min(Math.round(slider.value), all.floor.length - 1)
  const total = all.total[size]
  const view = Bokeh.index.find_one(axis)?.parent
  const room = Math.max(3, Math.floor((view?.frame.bbox.height || Infinity) / ROW_PIXELS / typeScale(view)))
  const shown = all.wanted[size].slice(0, room).sort((a, b) => a - b)
  const columns = Object.keys(bars.data).map((key) => [key, shown.map((at, row) => key === "row" ? row : all[key][size][at])])
  bars.data = Object.fromEntries(columns)
  if (JSON.stringify(bars.data.tick) !== JSON.stringify(axis.formatter.args.names)) {
    axis.formatter.setv({args: {names: bars.data.tick}}, {sync: false})
    axis.ticker.setv({ticks: [...shown.keys()]}, {sync: false})
    rows.setv({start: shown.length - 0.4, end: -0.6})
  }
  const label = shown.length < total ? `${shown.length} of ${total.toLocaleString("en")} are drawn` : ""
  axis.setv({axis_label: label}, {sync: false})
  floor.data = {floor: [all.floor[size]]}
  write(caption, all.caption[size])
  all.readings[size].forEach((reading, at) => report(readings[at], reading))
}
