// Plots as SVG, in dark ink on white. Bokeh paints them again on a surface that records vectors.
const SVG = "http://www.w3.org/2000/svg"
const XLINK = "http://www.w3.org/1999/xlink"
const PAPER = "#ffffff"
const INK = "#1a1a1a"
const FONT = "Roboto, Helvetica, Arial, sans-serif"
const PADDING = 6
const KEY = 20
// Pixels of a picture within the plot, to one of the screen.
const FINENESS = 3
// For each kind of model, the greys that a theme sets, and what they are on paper.
const ON_PAPER = [
  [/^(Figure|Plot)$/, {background_fill_color: PAPER, border_fill_color: PAPER, outline_line_color: INK}],
  [/Axis$/, {
    axis_label_text_color: INK, major_label_text_color: INK, group_text_color: INK,
    axis_line_color: INK, major_tick_line_color: INK, minor_tick_line_color: INK,
  }],
  [/^Title$/, {text_color: INK}],
  [/^Grid$/, {grid_line_color: "#e5e5e5"}],
  [/^Legend$|ColorBar$/, {background_fill_color: PAPER, label_text_color: INK, title_text_color: INK}],
]
const NOT_IN_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]|\u200b/gu

function element(tag, attributes = {}, ...children) {
  const made = document.createElementNS(SVG, tag)
  Object.entries(attributes).forEach(([key, value]) => made.setAttribute(key, value))
  made.append(...children)
  return made
}

let probe = null
const probed = () => probe ??= document.createElement("canvas").getContext("2d", {willReadFrequently: true})
const widthOf = (words, size) => Object.assign(probed(), {font: `${size}px ${FONT}`}).measureText(words).width
const isGrey = (channels) => Math.max(...channels) - Math.min(...channels) < 24

function channelsOf(colour) {
  const context = Object.assign(probed(), {fillStyle: colour, globalCompositeOperation: "copy"})
  context.fillRect(0, 0, 1, 1)
  return context.getImageData(0, 0, 1, 1).data.slice(0, 3)
}

// `change` notes in `undo` how to take back what it does. Nothing is painted on the screen meanwhile.
function briefly(change) {
  const undo = []
  try {
    return change(undo)
  } finally {
    undo.reverse().forEach((step) => step())
  }
}

// Set on the property itself, a value reaches neither a listener nor the server.
function inkForPaper(plot, undo) {
  for (const {model} of plot.views.all_views()) {
    for (const [key, colour] of Object.entries(ON_PAPER.find(([kind]) => kind.test(model.type))?.[1] ?? {})) {
      const before = model[key]
      if (before == null || !isGrey(channelsOf(before))) continue
      model.properties[key].set_value(colour)
      undo.push(() => model.properties[key].set_value(before))
    }
  }
}

function replace(owner, method, replacement, undo) {
  const original = owner[method], isOwn = Object.hasOwn(owner, method)
  owner[method] = function (...given) { return replacement(original.bind(this), this, ...given) }
  undo.push(() => { isOwn ? owner[method] = original : delete owner[method] })
}

// Bokeh would embed every picture at the screen's resolution, a colour bar's too.
function drawFinely(draw, context, image, ...place) {
  if (!(image instanceof HTMLCanvasElement) || place.length !== 4) return draw(image, ...place)
  const [x, y, width, height] = place, steps = image.width * image.height
  context.save()
  if (Math.min(image.width, image.height) === 1 && steps <= 256) {
    const colours = image.getContext("2d").getImageData(0, 0, image.width, image.height).data
    for (let at = 0; at < steps; at++) {
      const [red, green, blue, alpha] = colours.slice(4 * at, 4 * at + 4)
      // Opaque steps overlap, since a viewer would show seams between them.
      const [from, share] = [at / steps, Math.min(alpha === 255 ? 2 : 1, steps - at) / steps]
      context.fillStyle = `rgba(${red}, ${green}, ${blue}, ${alpha / 255})`
      if (image.width === 1) context.fillRect(x, y + from * height, width, share * height)
      else context.fillRect(x + from * width, y, share * width, height)
    }
  } else {
    const fineness = Math.min(FINENESS, 4000 / Math.max(width, height))
    context.translate(x, y)
    context.scale(1 / fineness, 1 / fineness)
    draw(image, 0, 0, Math.ceil(width * fineness), Math.ceil(height * fineness))
  }
  context.restore()
}

function drawKey(context, {item, label}, plot, [left, top, width, height]) {
  context.save()
  context.beginPath()
  context.rect(left, top, width, height)
  context.clip()
  for (const renderer of item.renderers) {
    const field = item.get_field_from_label_prop()
    plot.views.find_one(renderer)?.draw_legend(context, left, left + width, top, top + height, field, label, item.index)
  }
  context.restore()
}

// A legend is HTML, whose keys Bokeh would embed as pictures.
function drawLegend(context, legend, plot) {
  const origin = boxOf(plot), {model} = legend
  const placeOf = (part) => {
    const {left, top, width, height} = part.getBoundingClientRect()
    return [left - origin.left, top - origin.top, width, height]
  }
  const write = (part, visuals) => {
    const [left, top, , height] = placeOf(part), {fontStyle, fontWeight, fontSize, fontFamily} = getComputedStyle(part)
    visuals.set_value(context)
    Object.assign(context, {font: `${fontStyle} ${fontWeight} ${fontSize} ${fontFamily}`, textAlign: "left", textBaseline: "alphabetic"})
    context.fillText(part.textContent, left, top + height / 2 + 0.35 * parseFloat(fontSize))
  }
  if (!isShown(legend)) return
  context.beginPath()
  context.rect(...placeOf(legend.el))
  legend.visuals.background_fill.apply(context)
  if (model.title) write(legend.title_el, legend.visuals.title_text)
  for (const entry of legend.entries.filter(({el, item}) => el.offsetWidth && legend.is_active(item))) {
    drawKey(context, entry, plot, placeOf(entry.glyph.canvas))
    write(entry.label_el, legend.visuals.label_text)
  }
}

const legendsOf = (plot) => [...plot.views.query(({model}) => model.type === "Legend")]

// The whole plot, or one `part` of it.
function painted(plot, part) {
  return briefly((undo) => {
    inkForPaper(plot, undo)
    const {ctx} = plot.canvas_view.create_layer_svg()
    replace(Object.getPrototypeOf(ctx), "drawImage", drawFinely, undo)
    for (const view of legendsOf(plot)) {
      replace(view, "paint", (_paint, legend, context) => drawLegend(context, legend, plot), undo)
    }
    part?.paint(ctx)
    return tidy((part ? ctx : plot.export("svg").ctx).get_svg(), plot)
  })
}

// Smaller, and free of what only a browser understands.
function tidy(drawing, plot) {
  const em = parseFloat(getComputedStyle(plot.el).fontSize)
  for (const path of drawing.querySelectorAll("path")) {
    const isBlank = ["fill", "stroke"].every((key) => path.getAttribute(key) === "none" || path.getAttribute(`${key}-opacity`) === "0")
    if (!path.getAttribute("d") || (isBlank && path.parentNode.tagName !== "clipPath")) path.remove()
    else path.setAttribute("d", path.getAttribute("d").replace(/\d+\.\d{3,}(e-\d+)?/g, (number) => +(+number).toFixed(2)))
    path.removeAttribute("paint-order")
  }
  for (const text of drawing.querySelectorAll("text")) {
    const size = text.getAttribute("font-size")
    if (size.endsWith("em")) text.setAttribute("font-size", `${parseFloat(size) * em}px`)
    text.setAttribute("font-family", FONT)
    text.textContent = text.textContent.replace(NOT_IN_XML, "")
    if (text.getAttribute("stroke-opacity") === "0" && text.getAttribute("fill") === "none") text.remove()
  }
  for (const image of drawing.querySelectorAll("image")) {
    image.setAttributeNS(XLINK, "xlink:href", image.getAttribute("href"))
    image.removeAttribute("href")
  }
  let group = null
  for (const part of [...drawing.children]) {
    const clip = part.getAttribute("clip-path")
    if (!clip) group = null
    else if (group?.getAttribute("clip-path") !== clip) part.before(group = element("g", {"clip-path": clip}))
    part.removeAttribute("clip-path")
    group?.append(part)
  }
  return [...drawing.children]
}

// The plots keep their places, less any band of the page that none of them reaches.
function closedUp(boxes, start, end) {
  let reached = -Infinity, dropped = 0
  const places = new Map()
  for (const box of boxes.toSorted((a, b) => a[start] - b[start])) {
    dropped = places.size ? dropped + Math.max(0, box[start] - reached - 2 * PADDING) : box[start] - PADDING
    reached = Math.max(reached, box[end])
    places.set(box, Math.round(box[start] - dropped))
  }
  return [boxes.map((box) => places.get(box)), Math.ceil(reached - dropped + PADDING)]
}

function headingParts(heading, width) {
  const style = getComputedStyle(heading.el), size = parseFloat(style.fontSize), lines = []
  for (const line of textOf(heading).textContent.replace(NOT_IN_XML, "").split("\n")) {
    line.split(" ").forEach((word, at) => {
      const fits = at > 0 && widthOf(`${lines.at(-1)} ${word}`, size) < width - 2 * PADDING
      lines.push(fits ? `${lines.pop()} ${word}` : word)
    })
  }
  const look = {x: PADDING, fill: INK, "font-family": FONT, "font-size": size}
  return [lines.map((line, at) => element("text", {...look, y: (at + 1) * 1.25 * size}, line)), (lines.length + 0.5) * 1.25 * size]
}

function coloursOf(parts) {
  const paths = parts.flatMap((part) => [part, ...part.querySelectorAll("path")])
  const used = new Set(paths.flatMap((path) => ["fill", "stroke"].map((key) => path.getAttribute(key))))
  return [...new Set([...used].filter((colour) => colour && colour !== "none").map(channelsOf).filter((each) => !isGrey(each)).map(String))].sort()
}

// A plot with no legend borrows the keys of one that names exactly its colours, one under another.
function lentKeys(plot, parts) {
  const own = coloursOf(parts), hasKeys = (legend) => legend.model.visible && legend.entries.length > 0
  if (own.length < 2 || legendsOf(plot).some(hasKeys)) return null
  for (const {entries, plot_view: lender} of plots().filter(isOnPage).flatMap(legendsOf).filter(hasKeys)) {
    const keys = entries.map((entry) => ({
      label: entry.label.replace(NOT_IN_XML, ""),
      glyph: painted(lender, {paint: (context) => drawKey(context, entry, lender, [PADDING, 0, KEY, KEY])}),
    })).filter(({glyph}) => coloursOf(glyph).length > 0)
    if (String(coloursOf(keys.flatMap(({glyph}) => glyph))) !== String(own)) continue
    const look = {x: KEY + 2 * PADDING, y: 0.72 * KEY, fill: INK, "font-family": FONT, "font-size": 12}
    return keys.map(({glyph, label}, at) => element("g", {transform: `translate(0 ${at * KEY})`}, ...glyph, element("text", look, label)))
  }
}

// Each piece is a place on the page, and the elements that go there.
function* piecesOf(plot, shown) {
  const {left, right, top, bottom, width} = boxOf(plot), heading = headingOf(plot)
  const drawing = painted(plot), keys = shown.length === 1 && lentKeys(plot, drawing)
  yield {left, right, top, bottom, parts: drawing}
  if (keys) {
    const across = KEY + 3 * PADDING + Math.max(...keys.map(({textContent}) => widthOf(textContent, 12)))
    yield {left: right, right: right + across, top, bottom: top + keys.length * KEY, parts: keys}
  }
  if (heading) {
    const [parts, height] = headingParts(heading, width)
    yield {left, right, top: top - height, bottom: top, parts}
  }
  const axis = !lentAxis(plot, shown) && lentAxis(plot, plots().filter(isShown))
  if (axis) {
    const [own, lender] = [plot, axis.plot_view].map(({frame}) => frame.bbox)
    const shift = element("g", {transform: `translate(${own.left - lender.left} ${-lender.bottom})`}, ...painted(axis.plot_view, axis))
    // Its ticks are true only under a frame of the same width.
    if (Math.abs(own.width - lender.width) <= 1) {
      yield {left, right, top: top + own.bottom, bottom: top + own.bottom + axis.bbox.height, parts: [shift]}
    }
  }
}

function svgOf(shown, title) {
  const pieces = shown.flatMap((plot) => [...piecesOf(plot, shown)])
  const [[lefts, width], [tops, height]] = [closedUp(pieces, "left", "right"), closedUp(pieces, "top", "bottom")]
  const file = element(
    "svg", {width, height, viewBox: `0 0 ${width} ${height}`},
    element("title", {}, title.replace(NOT_IN_XML, "")), element("rect", {width, height, fill: PAPER}),
  )
  pieces.forEach(({parts}, at) => {
    const group = file.appendChild(element("g", {transform: `translate(${lefts[at]} ${tops[at]})`}))
    parts.forEach((part) => group.append(part))
  })
  const text = `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(file)}\n`
  return new Blob([text], {type: "image/svg+xml"})
}
