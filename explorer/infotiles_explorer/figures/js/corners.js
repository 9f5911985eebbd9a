// Two buttons in the corner of whichever plot is pointed at, tapped or focused. One pair serves the page.
// `address` carries the name of the panel that is alone, to and from a server. Files begin with `stem`.
const WATCH_MS = 250
// Looks at a page that is no longer computing, after which a name counts as unknown.
const PATIENCE = 6
const BAR_STYLE = `
:host { position: absolute; z-index: 50; display: flex; gap: 3px; }
button {
  display: flex; align-items: center; gap: 5px; height: 24px; min-width: 26px; padding: 0 5px; cursor: pointer;
  font: calc(11px * var(--type-scale, 1)) Roboto, Helvetica, Arial, sans-serif; white-space: nowrap;
  color: #fff; background: #38424c; border: 1px solid #808890; border-radius: 4px;
}
button:hover { background: #14324a; }
button:focus-visible { outline: 2px solid #e69f00; }
svg { width: 14px; height: 14px; fill: none; stroke: currentColor; stroke-width: 1.6; }
`
const ICONS = {
  save: "M7 1v8M3.5 6 7 9.5 10.5 6M2 12.5h10",
  alone: "M1.5 5V1.5H5M9 1.5h3.5V5M12.5 9v3.5H9M5 12.5H1.5V9",
  back: "M5 1.5V5H1.5M12.5 5H9V1.5M9 12.5V9h3.5M1.5 9H5v3.5",
}
const CORNERS = ["2px 2px auto auto", "auto 2px 2px auto", "auto auto 2px 2px"]

function dress(button, icon, words, label) {
  if (button.title === label) return
  button.replaceChildren(element("svg", {viewBox: "0 0 14 14", "aria-hidden": true}, element("path", {d: ICONS[icon]})), words)
  button.title = label
  button.setAttribute("aria-label", label)
}

// The first corner in which the buttons keep no legend or tool from being pressed.
function place(bar, plot) {
  const taken = [...plot.views.query(({model}) => ["Legend", "Toolbar"].includes(model.type))].map(boxOf)
  const meets = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
  for (const corner of [...CORNERS, CORNERS[0]]) {
    bar.style.inset = corner
    if (!taken.some((box) => meets(box, bar.getBoundingClientRect()))) return
  }
}

export default function addCorners({address, stem}) {
  const bar = document.createElement("div"), [save, toggle] = [0, 1].map(() => document.createElement("button"))
  bar.attachShadow({mode: "open"}).append(Object.assign(document.createElement("style"), {textContent: BAR_STYLE}), save, toggle)
  const isComputing = () => Bokeh.index.query_one((view) => view.model.name === "activity" && isShown(view))
  let pointed = null, alone = "", wasFound = false, misses = 0, watch = null

  function offer(panel, host = panel.plot) {
    pointed = panel
    dress(save, "save", "SVG", `Download as SVG: ${titleOf(panel)}`)
    if (alone) dress(toggle, "back", "Show all", "Show all panels (Esc)")
    else dress(toggle, "alone", "", `Show alone: ${titleOf(panel)}`)
    if (bar.parentNode !== host.el.shadowRoot) {
      const focused = bar.shadowRoot.activeElement
      host.el.shadowRoot.append(bar)
      focused?.focus({preventScroll: true})
    }
    if (alone) bar.style.inset = `${3 - BAR_HEIGHT}px 2px auto auto`
    else place(bar, host)
  }

  function withdraw() {
    pointed = null
    bar.remove()
  }

  // A view may draw, hide or replace its plots at any time, and tells nobody.
  function look() {
    const all = panels(), panel = all.find(({name}) => name === alone), host = showAlone(panel?.plot)
    if (panel) {
      wasFound = true
      return offer(panel, host)
    }
    withdraw()
    if (!wasFound) openDetail(alone)
    misses = isComputing() ? 0 : misses + 1
    if (wasFound && misses) choose("")
    else if (misses > PATIENCE) choose("", {unknown: alone, known: all.map(({name}) => name)})
  }

  function choose(name, complaint = {}) {
    alone = name
    misses = 0
    wasFound = false
    clearInterval(watch)
    if (address) address.tags = [{name, ...complaint}]
    if (name) {
      watch = setInterval(look, WATCH_MS)
      return look()
    }
    showAlone(null)
    if (pointed && bar.shadowRoot.activeElement) offer(pointed)
    else withdraw()
  }

  function follow(event) {
    const path = event.composedPath()
    if (alone || path.includes(bar)) return
    const plot = path.find((each) => each.matches?.(".bk-Figure, .bk-Plot"))
    if (plot && bar.isConnected && pointed?.plot.el === plot) return
    const panel = plot && panels().find((each) => each.plot.el === plot)
    if (panel) offer(panel)
    else if (event.type !== "pointermove" || !bar.shadowRoot.querySelector(":focus-visible")) withdraw()
  }

  // Buttons that came up under a finger would take its tap.
  document.addEventListener("pointermove", (event) => event.pointerType === "touch" || follow(event), true)
  for (const kind of ["click", "focusin"]) document.addEventListener(kind, follow, true)
  // Focus that moves within one shadow tree is not announced outside it.
  document.addEventListener("keyup", (event) => event.key === "Tab" && follow(event), true)
  document.addEventListener("keydown", (event) => {
    const isTaken = event.composedPath().some((each) => each.matches?.("[role=menu], [role=listbox], [role=dialog]"))
    if (event.key === "Escape" && alone && !isTaken) choose("")
  }, true)
  toggle.onclick = () => choose(alone ? "" : pointed.name)
  save.onclick = () => hand(svgOf([pointed.plot], titleOf(pointed)), `${slug(stem) || "figure"}-${pointed.name}.svg`)
  // For the Download menu.
  window.infotilesSvg = () => {
    const shown = plots().filter(isShown)
    if (shown.length) return svgOf(shown, document.title.replace(" · infotiles", ""))
    address.tags = [{name: alone, plotless: Date.now()}]
  }
  if (address?.tags[0].name) choose(address.tags[0].name)
}
