// A cloud is a list of dabs [column, row] on a grid, each of which sprays a few points.
const {range, sum, random} = infotiles
const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
const LAST = DIGITS.length - 1
const RADIUS = 3
const POINTS_PER_DAB = 8
const POINTS_PER_SHAPE = 1000
const SHUFFLES = 10
const GOAL = {points: 400, r: 0.05, bits: 1}

const written = (dabs) => dabs.flat().map((place) => DIGITS[place]).join("")
const read = (text) => range(text.length / 2).map((at) => [0, 1].map((axis) => DIGITS.indexOf(text[2 * at + axis])))

// A place in the unit square, from two uniform numbers.
const SHAPES = {
  line: (t, u) => [t, 0.8 * t + 0.2 * u],
  arch: (t) => [t, 4 * t * (1 - t)],
  ring: (t) => [Math.cos, Math.sin].map((wave) => (1 + wave(2 * Math.PI * t)) / 2),
  wave: (t) => [t, (1 + Math.cos(4 * Math.PI * t)) / 2],
  square: (t, u) => [t, u],
}

// Each point is spread over a disc. A new dab leaves the points of the earlier ones where they are.
function sprayed(shape, paint, seed) {
  const {uniform} = random(seed)
  const spray = ([x, y]) => {
    const [distance, angle] = [RADIUS * Math.sqrt(uniform()), 2 * Math.PI * uniform()]
    return [x + distance * Math.cos(angle), y + distance * Math.sin(angle)]
  }
  const onShape = () => spray(SHAPES[shape](uniform(), uniform()).map((share) => LAST * (0.05 + 0.9 * share)))
  const points = [
    ...range(shape === "blank" ? 0 : POINTS_PER_SHAPE).map(onShape),
    ...read(paint).flatMap((dab) => range(POINTS_PER_DAB).map(() => spray(dab))),
  ]
  return {x: points.map(([x]) => x), y: points.map(([, y]) => y)}
}

// `chance` is the mean estimate of some shuffles. The challenge counts only what lies above it.
function measured(points) {
  const {cells: {cut, total, columnsFor}, samples: {correlation, shuffled}} = infotiles.arithmetic
  const n = points.x.length, columns = columnsFor(n), cells = cut(points, columns)
  const [r, bits] = [correlation(points), total(cells)]
  const chance = sum(range(SHUFFLES).map((at) => total(cut(shuffled(points, 0, 1000 + at), columns)))) / SHUFFLES
  const met = {points: n >= GOAL.points, r: Math.abs(r) <= GOAL.r, bits: bits - chance >= GOAL.bits}
  return {n, cells, r, bits, chance, met}
}

infotiles.arithmetic.paint = {LAST, RADIUS, GOAL, written, read, sprayed, measured}
