// Mutual information in bits from Gessaman's equal-mass cells, as the library's "gessaman" method has it.
const {sum} = infotiles

// How many of the sorted values are at most `value`, or below it if `isStrict`.
function countTo(sorted, value, isStrict = false) {
  let [low, high] = [0, sorted.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if (isStrict ? sorted[middle] < value : sorted[middle] <= value) low = middle + 1
    else high = middle
  }
  return low
}

const sortedCopy = (values) => new Float64Array(values).sort()

// Stretches (low, high] of equal count, the last taking the remainder. Tied values stay together.
function stretches(sorted, parts) {
  const step = Math.max(1, Math.floor(sorted.length / parts)), found = []
  let [low, start] = [-Infinity, 0]
  for (let wanted = step; wanted < Math.min(parts * step, sorted.length); wanted += step) {
    let stop = countTo(sorted, sorted[wanted - 1])
    if (stop === sorted.length) stop = countTo(sorted, sorted[wanted - 1], true)
    if (stop <= start) continue
    found.push({low, high: sorted[stop - 1], count: stop - start})
    low = sorted[stop - 1]
    start = stop
  }
  return [...found, {low, high: Infinity, count: sorted.length - start}]
}

// Column by column, and upwards within each.
function cut({x, y}, columns) {
  const n = x.length, everyY = sortedCopy(y)
  return n === 0 ? [] : stretches(sortedCopy(x), columns).flatMap(({low: left, high: right, count: inColumn}) => {
    const own = sortedCopy(y.filter((_, at) => x[at] > left && x[at] <= right))
    return stretches(own, columns).map(({low: bottom, high: top, count}) => {
      const inRow = countTo(everyY, top) - countTo(everyY, bottom), expected = inColumn * inRow / n
      return {left, right, bottom, top, count, inColumn, inRow, expected, term: count / n * Math.log2(count / expected)}
    })
  })
}

const total = (cells) => sum(cells.map(({term}) => term))

// The library's rule, at its default tau and scale.
const columnsFor = (n) => (n === 0 ? 1 : Math.floor(Math.sqrt(n / Math.ceil(0.05 * n ** 0.75 * (1 - 1e-12)))))

infotiles.arithmetic.cells = {cut, total, columnsFor}
