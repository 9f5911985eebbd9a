// The stages for the explorer's views. See lesson.js for what a stage provides.
const {h, render, button} = infotiles
const PATIENCE_MS = 400
const SLOW = "Computing… A server's first start compiles its code, which takes up to a minute."
const fetched = new Map()

async function snapshotAt(place) {
  if (page.isSite) return (await page.load(`${place}.js`)).snapshot
  if (!fetched.has(place)) fetched.set(place, await (await fetch(`${place}.json`)).json())
  return fetched.get(place)
}

const fullView = (view, query) => !page.isSite && {words: "Open in the full view", href: page.search({view, ...query})}
const nearest = (stops, value) =>
  stops.reduce((best, stop, at) => (Math.abs(stop - value) < Math.abs(stops[best] - value) ? at : best), 0)

page.stages ??= {}

// Panels of a view, drawn by Bokeh from a snapshot for each state of the controls.
page.stages.snapshots = (figure, element, change) => {
  const controls = Object.fromEntries(figure.controls.map((control) => [control.key, control.options.map(({value}) => value)]))
  const status = element.appendChild(Object.assign(document.createElement("p"), {className: "status", role: "status"}))
  let wanted, shown, values, queue = Promise.resolve()

  function drop() {
    shown?.views.forEach((view) => view.remove())
    shown?.frame.remove()
    if (shown) Bokeh.documents.splice(Bokeh.documents.indexOf(shown.document), 1)
    shown = undefined
  }

  // The address holds a player's place as the view's own key, so the player rests only at stops.
  function followPlayer(document, {slider: name, key, values: texts}) {
    const slider = document.get_model_by_name(name), start = slider.value
    if (values[key] !== figure.start[key]) {
      const exact = texts.indexOf(values[key]), at = exact >= 0 ? exact : nearest(texts.map(Number), Number(values[key]))
      if (values[key] !== "" || exact >= 0) slider.value = slider.tags[at]
    }
    slider.properties.value.change.connect(() => {
      if (shown?.document !== document) return
      change({[key]: slider.value === start ? figure.start[key] : texts[nearest(slider.tags, slider.value)]})
    })
    slider.properties.value_throttled.change.connect(() => { slider.value = slider.tags[nearest(slider.tags, slider.value)] })
  }

  async function draw(name) {
    const [snapshot] = await Promise.all([snapshotAt(`${figure.files}-${name}`), page.loadBokeh()])
    // Bokeh builds a figure in several turns, during which no other may be begun or taken away.
    await (queue = queue.catch(() => {}).then(async () => {
      if (name !== wanted) return
      drop()
      status.textContent = snapshot.problem
      if (!snapshot.item) return
      const frame = element.appendChild(Object.assign(document.createElement("div"), {className: "snapshot"}))
      element.style.setProperty("--height", `${snapshot.height}px`)
      const views = [...await Bokeh.embed.embed_item(structuredClone(snapshot.item), frame)]
      status.textContent = snapshot.problem  // A slow drawing may have been announced meanwhile.
      shown = {frame, views, snapshot, document: views[0].model.document}
      snapshot.players.forEach((player) => followPlayer(shown.document, player))
    }))
  }

  async function open(name) {
    wanted = name
    element.setAttribute("aria-busy", "true")
    const timer = setTimeout(() => { if (name === wanted) status.textContent = page.isSite ? "Loading…" : SLOW }, PATIENCE_MS)
    try {
      await draw(name).finally(() => clearTimeout(timer))
      if (name !== wanted) return
      element.removeAttribute("aria-busy")
      change({})
    } catch {
      if (name !== wanted) return
      status.replaceChildren()
      render(status, ["This picture could not be fetched. Check the connection. ", button("Try again", () => open(name))])
    }
  }

  return {
    expected(key, text) {
      if (controls[key]) return controls[key].includes(text) ? "" : `among ${controls[key].join(", ")}`
      return Number.isFinite(Number(text)) ? "" : "a number"
    },
    show(now, hidden) {
      values = now
      if (hidden.length && hidden.length === figure.panels.length) return
      const places = Object.entries(controls).map(([key, texts]) => texts.indexOf(now[key]))
      const name = hidden.length ? "before" : ["at", ...places].join("-")
      if (name !== wanted) open(name)
    },
    link() {
      if (!shown) return null
      const moved = shown.snapshot.players.map(({key}) => [key, values[key]]).filter(([key, text]) => text !== figure.start[key])
      const query = Object.entries({...shown.snapshot.query, ...Object.fromEntries(moved)})
      return fullView(figure.view, Object.fromEntries(query.filter(([key, text]) => text !== "" || controls[key])))
    },
    close() {
      wanted = undefined
      queue = queue.catch(() => {}).then(drop)
    },
  }
}

// A whole view, live in a frame, with the step's controls over it.
page.stages.live = (figure, element, change) => {
  const OWN = ["view", "embed", "theme", "present"]
  let query = figure.query, frame, timer

  function follow() {
    const keys = new URLSearchParams(frame.contentWindow?.location.search)
    if (!keys.has("view")) return
    query = Object.fromEntries([...keys].filter(([key]) => !OWN.includes(key)))
    change({...figure.start, ...figure.defaults, ...query})
  }

  return {
    expected: () => "",
    show(values) {
      if (frame) return
      query = {...query, ...Object.fromEntries(Object.entries(values).filter(([key, text]) => text !== figure.start[key]))}
      const src = page.search({view: figure.view, ...query, embed: figure.embed, ...page.shared()})
      render(element, h("iframe", {src, title: "The live figure"}))
      frame = element.firstChild
      timer = setInterval(follow, 300)
    },
    link: () => fullView(figure.view, query),
    close: () => clearInterval(timer),
  }
}
