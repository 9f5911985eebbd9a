// Saves the file that the server has put in `parcel`. A picture comes empty, and is painted here.
const MARGIN = 12
const UNPAINTED = ["message", "activity", "downloading"]

// Each word goes where the page has it, which keeps the lines of a caption and the columns of a table.
function paintWords(context, element) {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT)
  const range = document.createRange()
  while (texts.nextNode()) {
    const style = getComputedStyle(texts.currentNode.parentElement)
    context.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`
    context.fillStyle = style.color
    for (const word of texts.currentNode.data.matchAll(/[^\s–-]+[–-]?|[–-]/g)) {
      range.setStart(texts.currentNode, word.index)
      range.setEnd(texts.currentNode, word.index + word[0].length)
      const box = range.getClientRects()[0]
      if (box) context.fillText(word[0], box.left, box.top + box.height / 2)
    }
  }
}

function picture() {
  const isPlot = (view) => view.model.type === "Figure"
  const wordsOf = (view) => (view.model.type === "Slider" ? partOf(view, ".bk-slider-title") : view.model.name && textOf(view))
  const parts = [...Bokeh.index.all_views()]
    .filter((view) => (isPlot(view) || wordsOf(view)) && !UNPAINTED.includes(view.model.name))
    .map((view) => ({view, box: view.el.getBoundingClientRect()}))
    .filter(({box}) => box.width > 0 && box.height > 0)
  const [left, top] = ["left", "top"].map((side) => Math.min(...parts.map(({box}) => box[side])) - MARGIN)
  const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...parts.map(({box}) => box[side])) + MARGIN)

  const canvas = document.createElement("canvas")
  canvas.width = (right - left) * devicePixelRatio
  canvas.height = (bottom - top) * devicePixelRatio
  const context = canvas.getContext("2d")
  context.fillStyle = getComputedStyle(document.documentElement).getPropertyValue("--panel-surface-color")
  context.fillRect(0, 0, canvas.width, canvas.height)
  context.scale(devicePixelRatio, devicePixelRatio)
  context.translate(-Math.round(left), -Math.round(top))
  context.textBaseline = "middle"
  for (const {view, box} of parts) {
    context.save()
    context.beginPath()
    context.rect(box.left, box.top, box.width, box.height)
    context.clip()
    if (isPlot(view)) {
      const {width, height} = view.bbox
      context.drawImage(view.export("png").canvas, Math.round(box.left), Math.round(box.top), width, height)
    } else {
      paintWords(context, wordsOf(view))
    }
    context.restore()
  }
  return new Promise((resolve) => canvas.toBlob(resolve))
}

export default async ({parcel}) => {
  const [name] = parcel.data.name, paint = {png: picture, svg: window.infotilesSvg}[name.split(".").at(-1)]
  const file = paint ? await paint() : new Blob([parcel.data.content[0]], {type: "application/octet-stream"})
  if (file) hand(file, name)
}
