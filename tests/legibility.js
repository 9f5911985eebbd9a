// Runs before a page's own scripts. `illegible()` then lists what is cut off, overprinted or out of the window.
{
  const SLACK = 2
  const SMALLEST_FRAME = 50
  const painted = new WeakMap()
  const recordOf = (context) => painted.get(context.canvas) ?? painted.set(context.canvas, {texts: [], clips: [null]}).get(context.canvas)
  const after = (name, note) => {
    const original = CanvasRenderingContext2D.prototype[name]
    CanvasRenderingContext2D.prototype[name] = function (...given) {
      note(recordOf(this), this, ...given)
      return original.apply(this, given)
    }
  }
  const placed = (context, left, top, right, bottom) => {
    const matrix = context.getTransform()
    const corners = [[left, top], [right, top], [left, bottom], [right, bottom]].map(([x, y]) => matrix.transformPoint({x, y}))
    const [xs, ys] = ["x", "y"].map((axis) => corners.map((corner) => corner[axis] / devicePixelRatio))
    const isSlanted = Math.abs(matrix.a * matrix.b) > 0.01
    return {left: Math.min(...xs), right: Math.max(...xs), top: Math.min(...ys), bottom: Math.max(...ys), isSlanted}
  }
  let paintings = 0
  after("clearRect", (record) => { record.texts = []; paintings++ })
  after("save", ({clips}) => clips.push(clips.at(-1)))
  after("restore", ({clips}) => clips.length > 1 && clips.pop())
  after("rect", (record, context, x, y, width, height) => { record.path = placed(context, x, y, x + width, y + height) })
  after("clip", ({clips, path}) => { clips[clips.length - 1] = path })
  after("fillText", ({texts, clips}, context, text, x, y) => {
    const ink = context.measureText(text)
    const box = placed(context, x - ink.actualBoundingBoxLeft, y - ink.actualBoundingBoxAscent, x + ink.actualBoundingBoxRight, y + ink.actualBoundingBoxDescent)
    if (String(text).trim()) texts.push({text, box, clip: clips.at(-1), size: parseFloat(context.font.match(/[\d.]+px/))})
  })

  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK
  const within = (a, b) => a.left > b.left - SLACK && a.right < b.right + SLACK && a.top > b.top - SLACK && a.bottom < b.bottom + SLACK
  const pairs = (items) => items.flatMap((first, at) => items.slice(at + 1).map((second) => [first, second]))
  const nameOf = ({model}) => model.name ?? model.label ?? model.type
  const isShown = ({el}) => el.checkVisibility?.({visibilityProperty: true}) && el.getBoundingClientRect().width > 0
  const views = (...types) => [...Bokeh.index.all_views()].filter((view) => types.includes(view.model.type) && isShown(view))
  const textsOf = (plot) => [plot.canvas_view.primary, plot.canvas_view.overlays]
    .flatMap(({ctx}) => recordOf(ctx).texts).filter(({box, clip}) => !clip || meet(box, clip))

  function* inPlot(plot) {
    const {width, height} = plot.frame.bbox
    if (Math.min(width, height) < SMALLEST_FRAME && !plot.model.tags.includes("strip")) yield `is ${Math.round(width)}×${Math.round(height)}`
    const texts = textsOf(plot), canvas = {left: 0, top: 0, right: plot.bbox.width, bottom: plot.bbox.height}
    for (const {text, box, clip} of texts) if (!within(box, canvas) || !within(box, clip ?? canvas)) yield `cuts off “${text}”`
    for (const [a, b] of pairs(texts.filter(({box}) => !box.isSlanted))) {
      if (meet(a.box, b.box) && !(a.text === b.text && within(a.box, b.box))) yield `prints “${a.text}” over “${b.text}”`
    }
  }

  function inkOf(view) {
    if (view.model.type !== "Div") return view.el.getBoundingClientRect()
    const range = document.createRange()
    const root = view.el.shadowRoot, folded = root.querySelector("details:not([open]) > summary")
    range.selectNodeContents(folded?.checkVisibility() ? folded : root.querySelector(".bk-clearfix"))
    return getComputedStyle(view.el).overflowX === "visible" ? range.getBoundingClientRect() : view.el.getBoundingClientRect()
  }

  function* inPage() {
    for (const plot of views("Figure")) for (const fault of inPlot(plot)) yield `${nameOf(plot)} ${fault}`
    const parts = views("Figure", "Div", "Slider", "Button", "Toggle", "Select", "RadioButtonGroup")
      .map((view) => ({name: nameOf(view), box: inkOf(view), el: view.el})).filter(({box}) => box.width > 0 && box.right > 0)
    const screen = {left: 0, right: document.documentElement.clientWidth, top: -Infinity, bottom: Infinity}
    for (const {name, box} of parts) if (!within(box, screen)) yield `${name} leaves the window`
    for (const [a, b] of pairs(parts)) if (meet(a.box, b.box)) yield `${a.name} overlaps ${b.name}`
    for (const legend of views("Legend")) {
      if (!within(legend.el.getBoundingClientRect(), legend.plot_view.el.getBoundingClientRect())) yield `${nameOf(legend.plot_view)} cuts off its legend`
    }
  }

  window.atRest = async (milliseconds) => {
    const state = () => `${paintings} ${views("Figure", "Div").map(({el}) => JSON.stringify(el.getBoundingClientRect()))}`
    for (let before; before !== (before = state());) {
      await new Promise((done) => setTimeout(() => requestIdleCallback(done, {timeout: 2000}), milliseconds))
    }
    return true
  }
  window.illegible = () => [...new Set(inPage())]
  window.lowestEdge = () => Math.max(...views("Figure", "Div", "Slider").map((view) => inkOf(view).bottom))
  window.smallestType = () => Math.min(...views("Figure").flatMap(textsOf).map(({size}) => size))
}
