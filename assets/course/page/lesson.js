// Steps through a lesson, and keeps the step, the prediction and the figure's settings in the address.
//
// A stage is made from (figure, element, change), and calls `change` with the settings that its visitor has moved.
// It provides `show(values, hiddenPanels)`, `expected(key, text)`, which is empty for a good value, `link()` and
// `close()`, and may provide `normal(key, text)`, `adjusted(values, key)` and `unused(values)`.
const {h, render, button, range, clamp} = infotiles
const {byId, query, say} = page
// Browsers refuse to rewrite the address many times a second.
const ADDRESS_MS = 250
const earlier = new Map()
let set, number, step, guess, start, values, stage, timer

const steps = () => page.sets[set - 1]
const isLocked = () => step.question !== "" && guess === ""
const moved = () => Object.fromEntries(Object.entries(values).filter(([key, text]) => text !== start[key]))

function keysOf(at, own, inSet = set) {
  const {view, lesson} = query()
  return Object.fromEntries(Object.entries({view, lesson, set: inSet > 1 ? inSet : undefined, step: at > 1 ? at : undefined, ...own, ...page.shared()})
    .filter(([, value]) => value !== undefined))
}

function writeAddress() {
  clearTimeout(timer)
  timer = undefined
  const own = {guess: guess || undefined, ...moved()}, keys = keysOf(number, own)
  earlier.set(`${set} ${number}`, own)
  history.replaceState(null, "", Object.keys(keys).length ? page.search(keys) : location.pathname)
}

function go(at, inSet = set) {
  writeAddress()
  history.pushState(null, "", location.pathname + page.search(keysOf(at, earlier.get(`${inSet} ${at}`), inSet)))
  say("")
  arrive()
  scrollTo(0, 0)
  document.querySelector(".reading").scrollTo(0, 0)
  byId("title").focus({preventScroll: true})
}

function whole(asked, key, last) {
  const text = asked[key] ?? "1", value = /^\s*\d+\s*$/.test(text) ? Number(text) : 0
  if (value > last) say(key === "step" ? `This lesson ends at step ${last}, so that is shown.` : `The last set is ${last}.`)
  if (value < 1) say(`${key} must be a whole number from 1 to ${last}, not “${text.slice(0, 40)}”.`)
  return clamp(value, 1, last)
}

function arrive() {
  clearTimeout(timer)
  timer = undefined
  const asked = query()
  set = whole(asked, "set", page.sets.length)
  number = whole(asked, "step", steps().length)
  step = steps()[number - 1]
  guess = step.question && page.isGuess(step, asked.guess ?? "") ? asked.guess : ""
  render(byId("title"), !page.isAlone && [h("small", null, `Step ${number} of ${steps().length}`), " ", step.title])
  byId("text").innerHTML = step.text
  page.typeset(byId("text"))
  if (byId("borrowed")) byId("borrowed").hidden = number > 1
  document.body.classList.toggle("no-figure", !step.figure)
  openStage(isLocked() ? {} : asked)
  update()
}

function openStage(asked) {
  stage?.close()
  const element = Object.assign(document.createElement("div"), {id: "stage", className: step.figure?.kind ?? ""})
  byId("stage").replaceWith(element)
  const own = stage = step.figure && page.stages[step.figure.kind](step.figure, element, (changes) => stage === own && change(changes))
  const normal = (key, text) => stage.normal?.(key, text) ?? text
  start = Object.fromEntries(Object.entries(step.figure?.start ?? {}).map(([key, text]) => [key, normal(key, text)]))
  values = {...start}
  for (const key of Object.keys(start).filter((each) => each in asked)) {
    const expected = stage.expected(key, asked[key])
    if (expected) say(`${key} must be ${expected}, not “${asked[key].slice(0, 40)}”, so the default is used.`)
    else values[key] = normal(key, asked[key])
  }
}

function change(changes) {
  values = {...values, ...changes}
  timer ??= setTimeout(writeAddress, ADDRESS_MS)
  showFigure()
}

function commit(text) {
  guess = text
  if (isLocked()) openStage({})
  writeAddress()
  update()
  byId(guess ? "answer" : "question").querySelector("summary, input, button")?.focus({preventScroll: true})
  if (guess && matchMedia("(min-width: 901px)").matches) byId("answer").scrollIntoView({block: "nearest"})
}

function update() {
  page.showPrediction(step, `${set} ${number}`, guess, commit)
  if (byId("sets")) {
    render(byId("sets"), h("label", null, "Set ", h("select", {value: set, onchange: ({target}) => go(1, Number(target.value))},
      range(page.sets.length).map((at) => h("option", {value: at + 1}, at + 1)))))
  }
  showFigure()
}

function showFigure() {
  if (stage) {
    const onInput = (key, text) => {
      const given = {[key]: stage.normal?.(key, text) ?? text}
      change({...given, ...stage.adjusted?.({...values, ...given}, key)})
    }
    const unused = stage.unused?.(values) ?? []
    render(byId("controls"), page.controls(step.figure.controls.filter(({key}) => !unused.includes(key)), values, onInput))
    byId("lock").textContent = isLocked() ? "Commit to a prediction, and this figure is yours to try." : ""
    byId("controls").inert = byId("stage").inert = isLocked()
    stage.show(values, isLocked() ? step.figure.reveal : [])
  }
  const link = !page.isAlone && !isLocked() && stage?.link(), isLast = number === steps().length
  // A click on this class stops a view's player.
  const leaving = (isOff) => ({class: "leaves-figure", disabled: isOff})
  render(byId("steps"), page.isAlone ? button("Start again", () => { openStage({}); change({}) }) : [
    button("Previous", () => go(number - 1), leaving(number === 1)),
    isLast && page.following
      ? h("a", {class: "start", href: page.following.link, title: page.following.title}, "Next lesson")
      : button("Next", () => go(number + 1), {...leaving(isLast), class: "leaves-figure start"}),
    link && h("a", {href: link.href}, link.words),
  ])
}

addEventListener("popstate", () => { say(""); arrive() })
addEventListener("address", writeAddress)
// A link may be followed before the address has caught up, and Back must then find the settings.
document.addEventListener("click", ({target}) => target.closest?.("a") && writeAddress(), true)
// Canvases and frames do not follow the theme by themselves.
addEventListener("look", () => { writeAddress(); arrive() })
arrive()
