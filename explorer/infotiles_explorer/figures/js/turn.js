// Points the line at the pointer.
export default ({slider, frames}, {x, y}) => {
  if (frames.tags.length === 0) return
  const [across, up] = frames.tags[0].centre
  slider.value = (Math.round(Math.atan2(y - up, x - across) * 180 / Math.PI) + 180) % 180
}
