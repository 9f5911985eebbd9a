// Kraskov, Stögbauer and Grassberger's first estimator in bits, as the library's "knn" method has it for untied values.
const {range, sum} = infotiles
const EULER = 0.5772156649015329

const digammas = [NaN, -EULER]
function digamma(count) {
  while (digammas.length <= count) digammas.push(digammas.at(-1) + 1 / (digammas.length - 1))
  return digammas[count]
}

const trigamma = (count) => Math.PI ** 2 / 6 - sum(range(count - 1).map((at) => 1 / (at + 1) ** 2))

// For each point: half the side of the square that just reaches its k-th neighbour, the points strictly
// inside each strip (itself included), and its term. The columns must already have a variance of 1.
function boxes({x, y}, k) {
  const n = x.length, nearest = new Float64Array(k + 1)
  return range(n).map((own) => {
    nearest.fill(Infinity)
    for (let other = 0; other < n; other++) {
      const distance = Math.max(Math.abs(x[other] - x[own]), Math.abs(y[other] - y[own]))
      if (distance >= nearest[k]) continue
      let place = k
      for (; place > 0 && nearest[place - 1] > distance; place--) nearest[place] = nearest[place - 1]
      nearest[place] = distance
    }
    const reach = nearest[k]
    let [inColumn, inRow] = [0, 0]
    for (let other = 0; other < n; other++) {
      inColumn += Math.abs(x[other] - x[own]) < reach
      inRow += Math.abs(y[other] - y[own]) < reach
    }
    return {reach, inColumn, inRow, term: (digamma(k) + digamma(n) - digamma(inColumn) - digamma(inRow)) / Math.LN2}
  })
}

// `value` is the mean term, but never below 0. Its 95% interval allows for the noise that neighbours share.
function estimate(found, k) {
  const n = found.length, mean = sum(found.map(({term}) => term)) / n, value = Math.max(0, mean)
  const variance = sum(found.map(({term}) => (term - mean) ** 2)) / n + trigamma(k) / 4 / Math.LN2 ** 2
  const margin = infotiles.arithmetic.samples.NORMAL_95 * Math.sqrt(variance / n)
  return {mean, value, low: Math.max(0, value - margin), high: value + margin}
}

infotiles.arithmetic.neighbours = {digamma, boxes, estimate}
