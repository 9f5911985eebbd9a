// Draws the tree that the slider selects. Row k - 1 of `trees` is the best tree of k leaves.
const FADE_MS = 280
const AS_MUCH = 0.99
const MOST_NAMED = 3
// Where no band tells this many nats, all stay pale.
const FULL_TINT = 0.1
let fade = null
let drawn = [], alphas = []

function band(node, top) {
  const level = 31 - Math.clz32(node + 1)
  const width = top / 2 ** level
  const low = (node + 1 - 2 ** level) * width
  return {level, low, high: low + width, centre: low + width / 2}
}

function fadeBranches(kept, branches, leaves, splits) {
  const target = Array.from(splits.gain, () => 0)
  for (const leaf of leaves) {
    for (let node = leaf; node > 0; node = (node - 1) >> 1) target[(node - 1) >> 1] = 1
  }
  const before = alphas.length === target.length ? alphas : target
  // Only what shows is handed over, since an unseen branch costs as much to draw.
  const shown = (values) => Array.from(values).filter((_, at) => target[at] + before[at] > 0)
  const columns = Object.fromEntries(Object.entries(splits).map(([key, values]) => [key, shown(values)]))
  const across = (shares) => columns.low.flatMap((low, at) => shares.map((share) => low + share * (columns.high[at] - low)))
  const twice = (values) => values.flatMap((value) => [value, value])
  const lines = {x0: across([0.5, 0.5]), y0: twice(columns.level), x1: across([0.25, 0.75]), y1: twice(columns.next)}
  const began = performance.now()
  const frame = () => {
    const share = Math.min(1, (performance.now() - began) / FADE_MS)
    alphas = target.map((alpha, at) => share * alpha + (1 - share) * before[at])
    kept.data = {...columns, alpha: shown(alphas)}
    branches.data = {...lines, alpha: twice(shown(alphas))}
    if (share < 1 && before !== target) fade = requestAnimationFrame(frame)
  }
  cancelAnimationFrame(fade)
  frame()
}

function drawBands(bands, leaves, {top, alone, aloneFloor}) {
  const chosen = leaves.map((node) => band(node, top)), most = Math.max(...alone, FULL_TINT)
  bands.data = {
    ...Object.fromEntries(["low", "high", "centre", "level"].map((key) => [key, chosen.map((b) => b[key])])),
    alone: leaves.map((node) => alone[node]),
    shade: leaves.map((node) => 0.03 + (alone[node] > aloneFloor ? 0.25 * alone[node] / most : 0)),
  }
}

// Names the bands that tell most by themselves. Several may tell all that there is.
function telling(leaves, {alone, aloneFloor, top, unit}) {
  const most = Math.max(...leaves.map((node) => alone[node]))
  if (leaves.length === 1 || most <= Math.max(aloneFloor, 0)) return ""
  const names = leaves.filter((node) => alone[node] >= AS_MUCH * most).map((node) => {
    const {low, high} = band(node, top)
    return [low, high].map((edge) => Number(edge.toPrecision(5))).join("–")
  })
  const which = names.length > MOST_NAMED ? names.length : `${names.join(" and ")} ${unit}`
  return ` Of these bands, ${which} ${names.length > 1 ? "tell most by themselves" : "tells most by itself"}.`
}

function rule(size, isSkipped, {bySize, isLinear}) {
  if (bySize && size === 1) return "With no split, the whole spectrum is one band."
  if (bySize) return `No other tree of ${size} bands gains as much.${isSkipped ? " No price λ selects this size." : ""}`
  if (size === 1) return "No branch pays its price, so the whole spectrum is one band."
  return isLinear
    ? `A branch stays while its splits gain more than λ on average, which leaves ${size} bands.`
    : `The branches that pay their price leave ${size} bands.`
}

export default ({trees, splits, together, lam, count, kept, branches, bands, price, marker, tangent, caption, readings}) => {
  const {score, cost, selected_from: selectedFrom} = trees.data
  if (score.length === 0) return
  const facts = trees.tags[0], {bySize, isLinear, bar} = facts
  const lambda = 10 ** lam.value
  const row = bySize
    ? Math.min(Math.round(count.value), score.length) - 1
    : selectedFrom.findIndex((from) => from <= lambda * (1 + 1e-12))
  if (row < 0) return

  const leaves = Array.from(trees.data.leaves[row]), wanted = [String(leaves), splits.data, facts]
  // The server's changes come one by one, so the trees may briefly be of another depth than the splits.
  if (splits.data.gain.length === score.length - 1 && wanted.some((each, at) => each !== drawn[at])) {
    drawn = wanted
    fadeBranches(kept, branches, leaves, splits.data)
    drawBands(bands, leaves, facts)
  }
  // Only a linear penalty charges every split the same, so that λ has a place among the gains.
  const marks = isLinear && !bySize ? [Math.min(lambda, bar.brightest)] : []
  price.data = {gain: marks, left: marks.map(() => bar.left), right: marks.map(() => bar.right)}
  marker.data = {cost: [cost[row]], score: [score[row]]}
  const ends = bySize ? [] : [cost[0], cost[cost.length - 1]]
  tangent.data = {cost: ends, score: ends.map((end) => score[row] + lambda * (end - cost[row]))}

  const told = together.data.text[Math.max(together.data.k.indexOf(row + 1), 0)]
  report(readings[0], `${row + 1}\n${row === 0 ? "band" : "bands"}`)
  report(readings[1], `${score[row].toFixed(2).replace(/^-(?=0.00)/, "").replace("-", "−")}\n${facts.scoreLabel}`)
  report(readings[2], told ? `${told} of ${facts.entropy.toFixed(2)}\nnats told together, held out` : "")
  write(caption, rule(row + 1, Number.isNaN(selectedFrom[row]), facts) + telling(leaves, facts))
}
