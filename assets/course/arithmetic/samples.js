// Samples {x, y}, their correlation, and their shuffles.
const {range, sum, random} = infotiles
// Each seed has this many streams for its samples, and as many for its shuffles.
const STREAMS = 1024
const NORMAL_95 = 1.959963984540054

function normalPair(n, r, seed, number = 0) {
  const {normal} = random(2 * STREAMS * seed + number), pairs = range(n).map(() => [normal(), normal()])
  return {x: pairs.map(([x]) => x), y: pairs.map(([x, noise]) => r * x + Math.sqrt(1 - r * r) * noise)}
}

const normalBits = (r) => -Math.log2(1 - r * r) / 2

function moments(values) {
  const mean = sum(values) / values.length
  return {mean, deviation: Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / values.length)}
}

function standardColumn(values) {
  const {mean, deviation} = moments(values)
  return values.map((value) => (value - mean) / deviation)
}

const standardised = ({x, y}) => ({x: standardColumn(x), y: standardColumn(y)})

function correlation(points) {
  const {x, y} = standardised(points)
  return sum(x.map((value, at) => value * y[at])) / x.length
}

// The least-squares line, as a function of x.
function bestLine(points) {
  const [x, y] = [points.x, points.y].map(moments), slope = correlation(points) * y.deviation / x.deviation
  return (value) => y.mean + slope * (value - x.mean)
}

// The library's "gaussian" estimate, with Fisher's 95% interval for the correlation carried over to bits.
function normalEstimate(points) {
  const r = Math.abs(correlation(points)), margin = NORMAL_95 / Math.sqrt(points.x.length - 3)
  const [low, high] = [-margin, margin].map((shift) => normalBits(Math.max(0, Math.tanh(Math.atanh(r) + shift))))
  return {value: normalBits(r), low, high}
}

const shuffled = ({x, y}, seed, number) => ({x, y: random(2 * STREAMS * seed + STREAMS + number).shuffled(y)})

// Equal terms that were added in another order still count as a tie.
const reaches = (value, observed) => value >= observed - 1e-12

function permutationTest(observed, others) {
  const count = others.filter((value) => reaches(value, observed)).length
  return {count, p: (count + 1) / (others.length + 1)}
}

infotiles.arithmetic.samples = {
  NORMAL_95, normalPair, normalBits, standardised, correlation, bestLine, normalEstimate, shuffled, reaches, permutationTest,
}
