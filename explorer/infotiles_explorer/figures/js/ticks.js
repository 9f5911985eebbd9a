// The body of a ticker for a log axis of whole numbers. The fewer decades are in sight, the more ticks each has.
const {start, end} = cb_data, decades = Math.log10(end / start)
const powers = Array.from({length: 17}, (_, power) => 10 ** power)
const step = powers.flatMap((power) => [power, 2 * power, 5 * power]).find((each) => each >= (end - start) / 6)
const ticks = decades < 0.7
  ? Array.from({length: 7}, (_, at) => (Math.ceil(start / step) + at) * step)
  : powers.flatMap((power) => (decades > 4.2 ? [1] : decades > 1.7 ? [1, 3] : [1, 2, 5]).map((digit) => digit * power))
return ticks.filter((tick) => start <= tick && tick <= end)
