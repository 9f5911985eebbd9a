// Entropy, information, divergence and distance of distributions that are known exactly. All but the last are in nats.
const {range, sum, clamp} = infotiles
const QUADRATURE_POINTS = 800, QUADRATURE_SPREADS = 9

// With no mass at all, every outcome is as likely as another.
function normalised(masses) {
  const total = sum(masses)
  return masses.map((mass) => (total ? mass / total : 1 / masses.length))
}

// The others keep their proportions.
function withShare(shares, at, share) {
  const others = normalised(shares.toSpliced(at, 1)).map((each) => each * (1 - share))
  return others.toSpliced(at, 0, share)
}

const surprise = (p) => Math.log(1 / p)
const entropy = (shares) => sum(shares.map((p) => (p ? p * surprise(p) : 0)))

// `rows[y][x]` is a probability. A value of x that never comes has no entropy of y to go with it.
function joint(rows) {
  const columns = rows[0].map((_, x) => rows.map((row) => row[x]))
  const [ofX, ofY] = [columns.map(sum), rows.map(sum)]
  const byColumn = columns.map((column, x) => (ofX[x] ? entropy(normalised(column)) : NaN))
  const [before, after] = [entropy(ofY), sum(ofX.map((p, x) => (p ? p * byColumn[x] : 0)))]
  const product = ofY.map((q) => ofX.map((p) => p * q))
  return {ofX, ofY, product, byColumn, before, after, information: Math.max(0, before - after)}
}

// Two equal normals, `humps` spreads to each side of the mean, and so narrow that the whole keeps its spread.
function logDensity({mean, spread, humps = 0}, x) {
  const width = spread * Math.sqrt(1 - humps ** 2)
  const [a, b] = [-1, 1].map((side) => -0.5 * ((x - mean - side * humps * spread) / width) ** 2)
  return Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b))) - Math.log(2 * width * Math.sqrt(2 * Math.PI))
}

const density = (law, x) => Math.exp(logDensity(law, x))
const integrand = (p, q, x) => density(p, x) * (logDensity(p, x) - logDensity(q, x))

// The integrand's areas above and below zero, and how much of them lies further than `edge` from 0.
function divergence(p, q, edge = Infinity) {
  const step = 2 * QUADRATURE_SPREADS * p.spread / QUADRATURE_POINTS
  let [above, below, beyond] = [0, 0, 0]
  for (const at of range(QUADRATURE_POINTS)) {
    const x = p.mean + (at + 0.5 - QUADRATURE_POINTS / 2) * step, area = integrand(p, q, x) * step
    area > 0 ? above += area : below -= area
    beyond += Math.abs(area) * clamp((Math.abs(x) - edge) / step + 0.5, 0, 1)
  }
  return {above, below, beyond, value: Math.max(0, above - below)}
}

// Shares of equal cells from −edge to edge.
function histogram(points, cells, edge) {
  const counts = Array(cells).fill(0)
  for (const point of points) counts[clamp(Math.floor((point + edge) / (2 * edge) * cells), 0, cells - 1)]++
  return normalised(counts)
}

// Their sum is Bhattacharyya's coefficient.
const overlaps = (p, q) => p.map((share, at) => Math.sqrt(share * q[at]))
const fisherDistance = (p, q) => 2 * Math.acos(Math.min(1, sum(overlaps(p, q))))

// How far one has come at each histogram of a route.
function travelled(route) {
  let total = 0
  return route.map((each, at) => (total += at && fisherDistance(route[at - 1], each)))
}

infotiles.arithmetic.distributions = {
  normalised, withShare, surprise, entropy, joint, density, integrand, divergence, histogram, overlaps, fisherDistance, travelled,
}
