// Draws the tree that the slider selects. Row k - 1 of `trees` is the best tree of k leaves.
const FADE_MS = 280
const PRUNED_ALPHA = 0.13
const AS_MUCH = 0.99
const MOST_NAMED = 3
let fade = null

const short = (value) => Number(value.toPrecision(3)).toLocaleString("en", {maximumFractionDigits: 8})

function band(node, top) {
  const level = 31 - Math.clz32(node + 1)
  const width = top / 2 ** level
  const low = (node + 1 - 2 ** level) * width
  return {level, low, high: low + width, centre: low + width / 2}
}

function fadeBranches(branches, leaves, splits, top) {
  const kept = new Set()
  for (const leaf of leaves) {
    for (let node = leaf; node > 0; node = (node - 1) >> 1) kept.add(node)
  }
  const nodes = Array.from({length: 2 * splits}, (_, index) => index + 1)
  const [children, parents] = [(node) => node, (node) => (node - 1) >> 1].map(
    (pick) => nodes.map((node) => band(pick(node), top)))
  const target = nodes.map((node) => (kept.has(node) ? 1 : PRUNED_ALPHA))
  const before = branches.data.alpha.length === target.length ? branches.data.alpha : target
  const lines = {
    x0: parents.map((b) => b.centre), y0: parents.map((b) => b.level),
    x1: children.map((b) => b.centre), y1: children.map((b) => b.level),
  }
  const began = performance.now()
  const frame = () => {
    const share = Math.min(1, (performance.now() - began) / FADE_MS)
    branches.data = {...lines, alpha: target.map((alpha, i) => share * alpha + (1 - share) * before[i])}
    if (share < 1) fade = requestAnimationFrame(frame)
  }
  cancelAnimationFrame(fade)
  frame()
}

// Names the bands that tell most by themselves. Several may tell all that there is.
function telling(leaves, {alone, top, unit, inNats}) {
  const most = Math.max(...Array.from(leaves, (node) => alone[node]))
  if (most <= 0) return ""
  const names = Array.from(leaves).filter((node) => alone[node] >= AS_MUCH * most).map((node) => {
    const {low, high} = band(node, top)
    return [low, high].map((edge) => Number(edge.toPrecision(5))).join("–")
  })
  const which = names.length > MOST_NAMED ? names.length : `${names.join(" and ")} ${unit}`
  const verb = names.length > 1 ? "tell most by themselves" : "tells most by itself"
  return `. Of these, ${which} ${verb}${inNats ? `: ${short(most)} nats` : ""}`
}

export default ({trees, lam, count, branches, bands, marker, tangent, caption, readings}) => {
  const {leaves, score, cost, selected_from: selectedFrom} = trees.data
  if (leaves.length === 0) return
  const {top, unit, bySize, scoreLabel} = trees.tags[0]
  const lambda = 10 ** lam.value
  const row = bySize
    ? Math.min(Math.round(count.value), leaves.length) - 1
    : selectedFrom.findIndex((from) => from <= lambda * (1 + 1e-12))
  if (row < 0) return

  const chosen = Array.from(leaves[row], (node) => band(node, top))
  if (String(bands.data.high) !== String(chosen.map((b) => b.high)) || branches.data.alpha.length !== 2 * leaves.length - 2) {
    fadeBranches(branches, leaves[row], leaves.length - 1, top)
    bands.data = {
      ...Object.fromEntries(["low", "high", "centre", "level"].map((key) => [key, chosen.map((b) => b[key])])),
      shade: chosen.map((_, index) => (index % 2 ? 0.04 : 0.18)),
    }
  }
  marker.data = {cost: [cost[row]], score: [score[row]]}
  const ends = bySize ? [] : [cost[0], cost[cost.length - 1]]
  tangent.data = {cost: ends, score: ends.map((end) => score[row] + lambda * (end - cost[row]))}

  report(readings[0], `${row + 1}\n${row === 0 ? "band" : "bands"}`)
  report(readings[1], `${score[row].toFixed(2).replace(/^-(?=0.00)/, "").replace("-", "−")}\n${scoreLabel}`)

  const skipped = Number.isNaN(selectedFrom[row]) ? " No λ selects this size: it lies under the hull." : ""
  const detail = row === 0 ? "" : `, with a score of ${short(score[row])}${telling(leaves[row], trees.tags[0])}`
  const size = row === 0 ? "the whole spectrum as one band" : `${row + 1} bands`
  write(caption, bySize
    ? `The best tree of this size has ${size}${detail}.${skipped}`
    : `At λ = ${short(lambda)}, the splits that pay for their penalty leave ${size}${detail}.`)
}
