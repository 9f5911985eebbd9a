// Equally likely classes on two features, and what those tell, in nats. A class is a list of equally likely normals.
// A normal is {x, y, xSpread, slope, ySpread}: its mean, the spread of x, and the line and the spread of y given x.
const {range, sum} = infotiles

const GRID = 240, REACH = 6
const mean = (values) => sum(values) / values.length
const logBell = (offset, spread) => -0.5 * (offset / spread) ** 2 - Math.log(spread * Math.sqrt(2 * Math.PI))
const lineAt = (normal, x) => normal.y + normal.slope * (x - normal.x)
const entropyOf = (chances) => -sum(chances.map((chance) => (chance > 0 ? chance * Math.log(chance) : 0)))

function fitted(points) {
  const [x, y] = [0, 1].map((axis) => mean(points.map((point) => point[axis])))
  const variance = mean(points.map(([across]) => (across - x) ** 2))
  const line = {x, y, slope: mean(points.map(([across, up]) => (across - x) * (up - y))) / variance}
  return {...line, xSpread: Math.sqrt(variance), ySpread: Math.sqrt(mean(points.map(([across, up]) => (up - lineAt(line, across)) ** 2)))}
}

// The point that lies so many spreads from the mean.
function placed(normal, across, up) {
  const x = normal.x + normal.xSpread * across
  return [x, lineAt(normal, x) + normal.ySpread * up]
}

const drawn = (normals, count, {normal}) => range(count).map((at) => placed(normals[at % normals.length], normal(), normal()))

// Far from every class the densities underflow, but their ratios do not.
function sharesOf(logs) {
  const most = Math.max(...logs), weights = logs.map((log) => Math.exp(log - most)), total = sum(weights)
  return weights.map((weight) => weight / total)
}

// For classes of one normal each. A feature that is taken twice has no spread about its line, and counts once.
const posterior = (normals, [x, y]) => sharesOf(normals.map((normal) =>
  logBell(x - normal.x, normal.xSpread) + (normal.ySpread > 1e-9 ? logBell(y - lineAt(normal, x), normal.ySpread) : 0)))

function decided(normals, point) {
  const chances = posterior(normals, point)
  return chances.indexOf(Math.max(...chances))
}

// For each axis, the range that holds every normal out to so many spreads.
const extent = (classes, spreads) => [
  classes.flat().map(({x, xSpread}) => [x, xSpread]),
  classes.flat().map(({y, xSpread, slope, ySpread}) => [y, Math.hypot(slope * xSpread, ySpread)]),
].map((bells) => [-1, 1].map((side) => side * Math.max(...bells.map(([centre, spread]) => side * centre + spreads * spread))))

const gridOver = ([low, high]) => range(GRID).map((at) => low + (at + 0.5) / GRID * (high - low))

// `masses` is [class][value], and need not add up to 1.
function tableMeasures(masses) {
  const totals = masses.map(sum), whole = sum(totals)
  let [left, right] = [0, 0]
  masses[0].forEach((_, at) => {
    const column = masses.map((row) => row[at]), total = sum(column)
    if (total > 0) left += total / whole * entropyOf(column.map((mass) => mass / total))
    right += Math.max(...column) / whole
  })
  return {information: Math.max(0, entropyOf(totals.map((total) => total / whole)) - left), error: Math.max(0, 1 - right)}
}

// With the first feature known to be x: each class's chance, and that times its density at any y.
function givenFirst(classes, x) {
  const shares = sharesOf(classes.flatMap((normals) => normals.map((each) => logBell(x - each.x, each.xSpread) - Math.log(normals.length))))
  const parts = classes.map((normals) => normals.map((each) => ({share: shares.shift(), centre: lineAt(each, x), spread: each.ySpread})))
  return {
    parts,
    chances: parts.map((own) => sum(own.map(({share}) => share))),
    densities: (ys) => parts.map((own) => ys.map((y) => own.reduce((total, {share, centre, spread}) => total + share * Math.exp(logBell(y - centre, spread)), 0))),
  }
}

function slice(classes, x) {
  const {parts, chances, densities} = givenFirst(classes, x)
  const ends = parts.flat().flatMap(({centre, spread}) => [centre - REACH * spread, centre + REACH * spread])
  const {information} = tableMeasures(densities(gridOver([Math.min(...ends), Math.max(...ends)])))
  return {chances, densities, information, entropy: entropyOf(chances)}
}

// Integrals over a grid. `error` is that of the best possible classifier on both features.
function measures(classes) {
  const [xs, ys] = extent(classes, REACH).map(gridOver)
  const columns = xs.map((x) => {
    const density = mean(classes.map((normals) => mean(normals.map((each) => Math.exp(logBell(x - each.x, each.xSpread))))))
    return givenFirst(classes, x).densities(ys).map((column) => column.map((value) => value * density))
  })
  const table = (ofClass) => tableMeasures(range(classes.length).map((kind) => ofClass(columns.map((column) => column[kind]))))
  const first = table((own) => own.map(sum)).information
  const second = table((own) => range(GRID).map((at) => sum(own.map((column) => column[at])))).information
  const {information: together, error} = table((own) => [].concat(...own))
  return {first, second, together, given: Math.max(0, together - first), error}
}

// Fano's bound for two equally likely classes, as the information that an error needs, and the reverse.
const neededFor = (error) => Math.LN2 - entropyOf([error, 1 - error])

function leastError(information) {
  let [low, high] = [0, 0.5]
  while (high - low > 1e-12) {
    const middle = (low + high) / 2
    neededFor(middle) > information ? low = middle : high = middle
  }
  return low
}

const round = (x, y, spread) => ({x, y, xSpread: spread, slope: 0, ySpread: spread})

// "had" and "hod" on two bands, a feature with its noisy copy, and an exclusive-or.
const PAIRS = {
  vowels(filters) {
    const bands = [2, 5]
    const classes = infotiles.arithmetic.vowels.examples(60, 1, filters).slice(1)
    return classes.map((levels) => [fitted(levels.map((each) => bands.map((band) => each[band])))])
  },
  redundant: () => [-1, 1].map((side) => [{x: side, y: side, xSpread: 0.8, slope: 1, ySpread: 0.4}]),
  xor: () => [1, -1].map((sign) => [-1, 1].map((side) => round(side, sign * side, 0.4))),
}

const widened = (classes, factor) => classes.map((normals) =>
  normals.map((each) => ({...each, xSpread: factor * each.xSpread, ySpread: factor * each.ySpread})))

infotiles.arithmetic.classes = {
  PAIRS, fitted, placed, drawn, posterior, decided, extent, widened, slice, measures, neededFor, leastError,
}
