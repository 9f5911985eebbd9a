// Wavelet packets, after Coifman, Meyer, Quake and Wickerhauser. Signals are loops, as in PyWavelets' "periodization".
// `filters` are [low-pass, high-pass]. A node is {level, band}, with the bands of a level in order of frequency.
const {range, sum} = infotiles

const wrapped = (at, length) => ((at % length) + length) % length
const energy = (values) => sum(values.map((value) => value * value))

function halves(values, filters) {
  return filters.map((taps) => range(values.length / 2).map((at) => {
    let total = 0
    for (let tap = 0; tap < taps.length; tap++) total += taps[tap] * values[wrapped(2 * at + taps.length / 2 - tap, values.length)]
    return total
  }))
}

// The filters are orthogonal, so the transpose of `halves` undoes it.
function joined(parts, filters) {
  const values = Array(2 * parts[0].length).fill(0)
  filters.forEach((taps, part) => parts[part].forEach((value, at) => taps.forEach((weight, tap) => {
    values[wrapped(2 * at + taps.length / 2 - tap, values.length)] += weight * value
  })))
  return values
}

// Splitting only the lowest band, in place: the sums come first, then the differences from coarse to fine.
function atLevel(values, from, to, filters) {
  if (from === to) return values
  const length = values.length >> (from < to ? from : from - 1), head = values.slice(0, length)
  const changed = from < to ? halves(head, filters).flat() : joined([head.slice(0, length / 2), head.slice(length / 2)], filters)
  return atLevel([...changed, ...values.slice(length)], from + Math.sign(to - from), to, filters)
}

const bySize = (values) => range(values.length).sort((p, q) => Math.abs(values[q]) - Math.abs(values[p]))

function largest(values, count) {
  const kept = bySize(values).slice(0, count)
  return values.map((value, at) => (kept.includes(at) ? value : 0))
}

// The fewest values that hold this share of the energy.
function fewestHolding(values, share) {
  const needed = share * energy(values)
  let held = 0
  return 1 + bySize(values).findIndex((at) => (held += values[at] ** 2) >= needed)
}

// Keeping every other output of a high-pass filter mirrors its spectrum, so under an odd band the filters change places.
const lowerFirst = (band, filters) => (band % 2 ? [filters[1], filters[0]] : filters)

// The coefficients of every node, as [level][band].
function transform(samples, depth, filters) {
  const levels = [[samples]]
  while (levels.length <= depth) levels.push(levels.at(-1).flatMap((values, band) => halves(values, lowerFirst(band, filters))))
  return levels
}

// The signal whose only coefficient is a 1 at `index` of this node.
function waveform({level, band}, index, length, filters) {
  let values = range(length >> level).map((at) => Number(at === index))
  for (let child = band; values.length < length; child >>= 1) {
    const silence = values.map(() => 0)
    values = joined(child % 2 ? [silence, values] : [values, silence], lowerFirst(child >> 1, filters))
  }
  return values
}

// The Fourier coefficient of so many cycles in the loop, as [real, imaginary].
const fourier = (values, cycles) => [Math.cos, (angle) => -Math.sin(angle)].map((wave) =>
  sum(values.map((value, at) => value * wave(2 * Math.PI * cycles * at / values.length))))

const spectrum = (values) => range(values.length / 2 + 1).map((cycles) => Math.hypot(...fourier(values, cycles)))

// Long filters delay each band by its own amount. This is the index of the coefficient for each of a node's tiles,
// from left to right: the one whose waveform has its centre of energy there.
function inTimeOrder(node, length, filters) {
  const [real, imaginary] = fourier(waveform(node, 0, length, filters).map((value) => value * value), 1)
  const centre = Math.atan2(-imaginary, real) / (2 * Math.PI) * length + 0.5, count = length >> node.level
  return range(count).map((place) => wrapped(place - Math.floor(centre / 2 ** node.level), count))
}

// A tree is written as 0 for a leaf, or as 1 and then its lower and its upper half.
function nodesOf(tree) {
  const marks = [...tree]
  const from = (level, band) => (marks.shift() === "1"
    ? [{level, band, isLeaf: false}, ...from(level + 1, 2 * band), ...from(level + 1, 2 * band + 1)] : [{level, band, isLeaf: true}])
  return from(0, 0)
}

const treeWhere = (isSplit, level = 0, band = 0) => (isSplit({level, band})
  ? `1${treeWhere(isSplit, level + 1, 2 * band)}${treeWhere(isSplit, level + 1, 2 * band + 1)}` : "0")

infotiles.arithmetic.packets = {
  energy, atLevel, largest, fewestHolding, transform, waveform, spectrum, inTimeOrder, nodesOf, treeWhere,
}
