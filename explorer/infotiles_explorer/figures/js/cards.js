// Deals the classes' spectra into as many columns as fit, and lays real buttons over them.
const ROWS_IN_SIGHT = 8
// Pixels, and then shares of a card.
const [LEAST_WIDTH, LEAST_HEIGHT, UPRIGHT_HEIGHT, HEAD, AXIS] = [135, 44, 66, 24, 62]
const [FILLED, GAP] = [0.93, 0.06]
const LOOK = `
.cards { position: absolute; display: grid; pointer-events: none; z-index: 5; }
.cards div { display: flex; gap: 3px; min-height: 0; padding-left: 3px; align-items: flex-start; }
.cards :is(button, input) { pointer-events: auto; cursor: pointer; margin: 0; flex: none; }
.cards button { width: 24px; height: 24px; padding: 0; border: 0; border-radius: 50%; background: #0072b2; }
.cards button::before { content: ""; display: block; width: 10px; height: 12px; margin-left: 8px;
  background: #fff; clip-path: polygon(0 0, 100% 50%, 0 100%); }
.cards button[aria-pressed="true"]::before { height: 10px; margin-left: 7px; clip-path: none; }
.cards input { width: 16px; height: 16px; margin: 4px; accent-color: #5c646c; }
.cards :focus-visible { outline: 2px solid #e69f00; outline-offset: 1px; }`

const made = (tag, properties = {}) => Object.assign(document.createElement(tag), properties)

function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least))
  return power * [1, 2, 5, 10].find((digit) => digit * power >= least)
}

function roundValues(low, high, most) {
  const step = roundStep((high - low) / most), first = Math.ceil(low / step)
  return Array.from({length: Math.floor(high / step) - first + 1}, (_, at) => (first + at) * step)
}

// Marks the same values in each of `cards`.
function tick(ticker, cards, values, placeOf) {
  const marks = cards.flatMap((card) => values.map((value) => [placeOf(card, value), +value.toPrecision(6)]))
  marks.sort(([a], [b]) => a - b)
  ticker.setv({tags: marks.map(([, value]) => `${value}`.replace("-", "−")), ticks: marks.map(([place]) => place)})
}

function boardOf(view) {
  if (!partOf(view, ".cards")) view.el.shadowRoot.append(made("style", {textContent: LOOK}), made("div", {className: "cards"}))
  return partOf(view, ".cards")
}

function markPlaying(view, place) {
  boardOf(view).querySelectorAll("button").forEach((button, at) => button.setAttribute("aria-pressed", at === place))
}

function audioOf(view) {
  if (!partOf(view, "audio")) view.el.shadowRoot.append(made("audio", {onended: () => markPlaying(view, -1)}))
  return partOf(view, "audio")
}

function layButtons(view, spectra, asked, columns, rows) {
  const board = boardOf(view), {name, kept} = spectra.data, {can_play} = spectra.tags[0]
  const {left, top, width, height} = view.frame.bbox
  board.style.cssText = `left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px;
    grid-template: repeat(${rows}, 1fr) / repeat(${columns}, 1fr)`
  const ask = (what, place) => (asked.tags = [what, name[place], Date.now()])
  const play = (place, button) => {
    const stops = button.getAttribute("aria-pressed") === "true"
    // Safari lets an element sound later only if it was loaded during the click.
    audioOf(view).load()
    markPlaying(view, stops ? -1 : place)
    if (!stops) ask("play", place)
  }
  // The same classes keep their buttons, and so the focus.
  if (board.classes !== (board.classes = JSON.stringify([name, can_play]))) {
    partOf(view, "audio")?.pause()
    board.replaceChildren(...name.map((each, place) => {
      const button = made("button", {title: `Play ${each}`, onclick: () => play(place, button)})
      const box = made("input", {type: "checkbox", title: `Include ${each}`, onchange: () => ask("toggle", place)})
      for (const control of [button, box]) control.setAttribute("aria-label", control.title)
      const card = made("div")
      card.append(...(can_play ? [button, box] : [box]))
      return card
    }))
  }
  board.querySelectorAll("input").forEach((box, place) => (box.checked = kept[place]))
}

export default ({chart, spectra, drawn, across, down, asked, sound}, changed) => {
  const view = Bokeh.index.find_one(chart), {name, note, levels, kept} = spectra.data
  if (!view || !name.length || view.frame.bbox.width <= 0) return
  if (changed === sound) {
    if (!partOf(view, 'button[aria-pressed="true"]')) return
    return Object.assign(audioOf(view), {src: sound.tags[0]}).play().catch(() => {})
  }
  const {frequencies, usual, low, high, can_play} = spectra.tags[0], top = frequencies.at(-1) || 1
  const scale = typeScale(view), isUpright = innerHeight > innerWidth
  const fitting = Math.floor((view.el.clientWidth - AXIS) / LEAST_WIDTH)
  const columns = Math.max(1, Math.min(fitting, Math.ceil(name.length / ROWS_IN_SIGHT)))
  const rows = Math.ceil(name.length / columns)
  view.el.style.setProperty("min-height", `${rows * (isUpright ? UPRIGHT_HEIGHT : LEAST_HEIGHT) + AXIS}px`, "important")

  const width = view.frame.bbox.width / columns, height = view.frame.bbox.height / rows
  const filled = columns > 1 ? FILLED : 1, reach = Math.max(0.3, 1 - GAP - (HEAD - 4) / height)
  const xOf = (column, frequency) => (column + (filled * frequency) / top) / columns
  const yOf = (row, level) => 1 - (row + 1 - GAP - (reach * Math.max(level - low, 0)) / (high - low)) / rows
  const each = (make) => name.map((_, place) => make(place % columns, Math.floor(place / columns), place))
  const indent = 4 + (asked ? 26 * (1 + can_play) : 0), letters = Math.floor((width - indent) / (7.5 * scale))
  const cut = (text) => (text.length > letters ? `${text.slice(0, Math.max(letters - 1, 1))}…` : text)
  const hasRoom = name.every((text, at) => text.length + note[at].length + 3 <= letters)
  drawn.data = {
    xs: each((column) => frequencies.map((frequency) => xOf(column, frequency))),
    usual: each((_, row) => usual.map((level) => yOf(row, level))),
    around: each((column) => [0, ...frequencies, top].map((frequency) => xOf(column, frequency))),
    own: each((_, row, place) => [low, ...levels[place], low].map((level) => yOf(row, level))),
    x: each((column) => (column + indent / width) / columns),
    y: each((_, row) => 1 - (row + HEAD / 2 / height) / rows),
    label: name.map((text, at) => (hasRoom ? `${text} · ${note[at]}` : cut(text))),
    alpha: kept.map((is) => (is ? 0.6 : 0.1)),
    name,
    note,
  }
  // A card's last tick keeps clear of the next card's first.
  const hertz = roundValues(0, columns > 1 ? 0.8 * top : top, Math.max(1.6, width / (70 * scale)))
  tick(across, [...Array(columns).keys()], hertz, xOf)
  const decibels = roundValues(low, high, 8)
  tick(down, reach * height > 32 * scale ? [...Array(rows).keys()] : [0], [decibels[0], decibels.at(-1)], yOf)
  if (asked) layButtons(view, spectra, asked, columns, rows)
}
