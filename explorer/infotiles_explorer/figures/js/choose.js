// Moves the slider to the stop whose value in the column `key` is nearest to the pointer.
export default ({slider, frames, key, logarithmic}, {x}) => {
  const scaled = logarithmic ? Math.log : Number
  const away = Array.from(frames.data[key], (value) => Math.abs(scaled(value) - scaled(x)))
  const row = away.indexOf(Math.min(...away))
  if (row >= 0) slider.value = logarithmic ? slider.tags[row] : frames.data[key][row]
}
